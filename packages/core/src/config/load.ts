import type { Registry } from "../plugin/registry.ts";
import { Binder } from "./binder.ts";
import { splitNames } from "./field.ts";
import { applyFilters } from "./filters.ts";
import type { AgentPlan, Outline } from "./plan.ts";
import { Planner } from "./planner.ts";
import { Problems, type Place, type Problem } from "./problems.ts";
import { parseProperties, type ConfigFile, type Property } from "./properties.ts";
import { redact } from "./secrets.ts";
import { Section } from "./section.ts";
import { substitute, type Variables } from "./substitute.ts";
import { didYouMean } from "./suggest.ts";
import { TypeFinder, type TypeMappings } from "./type-finder.ts";
import { valueText } from "./value-text.ts";

export interface LoadOptions extends Variables {
  /** Later files override earlier ones. */
  readonly files: readonly ConfigFile[];
  /** Keys and values that are taken exactly as they are, after those of the files. */
  readonly literals?: ReadonlyMap<string, string>;
  /** May be left out when the files hold one agent. */
  readonly name?: string | undefined;
  readonly registry: Registry;
  /** Only checks: no config filter is asked, and there is no plan. */
  readonly isCheck?: boolean;
}

export interface LoadedConfig {
  /** The agent, unless none could be chosen. */
  readonly name: string | undefined;
  readonly outline: Outline | undefined;
  /** Undefined if any problem is an error. */
  readonly plan: AgentPlan | undefined;
  readonly problems: readonly Problem[];
}

/** Reads and checks a Flume config. It imports the plugins that it names, and touches none of its paths. */
export async function loadConfig(options: LoadOptions): Promise<LoadedConfig> {
  const problems = new Problems();
  const secrets = new Set<string>();
  const { parsed, properties, agents, place } = readAgents(options, problems, secrets);
  const name = problems.hasErrors ? undefined : chooseAgent(options.name, agents, place, problems);
  if (name === undefined) return { name, outline: undefined, plan: undefined, problems: problems.list() };

  const root = Section.of(properties, place, problems);
  const agent = root.section(name, { siblings: agents });
  const binder = new Binder(
    new TypeFinder(options.registry, problems, takeMappings(agent, problems)),
    problems,
    secrets,
  );
  const filters = await takeFilters(agent, binder, options, problems);
  if (filters.size > 0) await agent.rewrite((property) => applyFilters(property, filters, secrets, problems));
  const planner = new Planner(binder, problems);
  const plan = { ...(await planner.plan(name, agent)), secrets };
  reportStrays(root, agents, name, [...parsed.values()], problems);
  return {
    name,
    outline: planner.outline,
    plan: problems.hasErrors || options.isCheck ? undefined : plan,
    problems: problems.list().map((problem) => ({ ...problem, message: redact(problem.message, secrets) })),
  };
}

/** The agents that some files define. */
export function listAgents(options: Pick<LoadOptions, "files" | "env" | "system">): string[] {
  return readAgents(options, new Problems(), new Set()).agents;
}

function readAgents(
  options: Pick<LoadOptions, "files" | "literals" | "env" | "system">,
  problems: Problems,
  secrets: Set<string>,
) {
  const parsed = parseProperties(options.files, problems);
  const place = { file: options.files[0]?.name ?? "config" };
  const properties = [
    ...substitute(parsed, options, problems, secrets),
    ...Array.from(options.literals ?? [], ([key, value]) => ({
      ...place,
      key,
      value,
      written: value,
      isLiteral: true,
    })),
  ];
  return {
    parsed,
    properties,
    agents: agentNames(properties),
    place,
  };
}

function takeMappings(agent: Section, problems: Problems): TypeMappings {
  const section = agent.section("types");
  const lines = Array.from(
    section.takeAll(),
    ([name, property]) => [name, valueText(property, "word", problems)] as const,
  );
  return { prefix: section.prefix, types: new Map(lines) };
}

async function takeFilters(
  agent: Section,
  binder: Binder,
  { isCheck, env = {} }: LoadOptions,
  problems: Problems,
) {
  const names = splitNames(agent.peek("configfilters") ?? "");
  const configured = await binder.list("config_filter", agent, { spellings: ["configfilters"] });
  const mayAsk = !isCheck && !problems.hasErrors;
  return new Map(
    [...(configured?.keys() ?? names)].map((name) => [
      name,
      mayAsk ? configured?.get(name)?.create({ name, env }) : undefined,
    ]),
  );
}

/** An agent is whatever lists channels; failing that, whatever lists anything. */
function agentNames(properties: readonly Property[]): string[] {
  const listing = (pattern: RegExp) => [
    ...new Set(properties.flatMap(({ key }) => pattern.exec(key)?.[1] ?? [])),
  ];
  const names = listing(/^([^.]+)\.channels$/i);
  return names.length > 0 ? names : listing(/^([^.]+)\.(?:sources|sinks)$/i);
}

function chooseAgent(
  wanted: string | undefined,
  agents: readonly string[],
  place: Place,
  problems: Problems,
): string | undefined {
  if (agents.length === 0) {
    return problems.error(
      place,
      "no agent is defined here; a config lists its parts in NAME.sources, NAME.channels and NAME.sinks",
    );
  }
  if (wanted === undefined) {
    return agents.length === 1
      ? agents[0]
      : problems.error(place, `several agents are defined here (${agents.join(", ")}); choose one with -n`);
  }
  if (agents.includes(wanted)) return wanted;
  return problems.error(
    place,
    `no agent is called ${wanted}${didYouMean(wanted, agents) || `; the agents here are ${agents.join(", ")}`}`,
  );
}

/** Keys that belong to no agent are often a mistyped prefix, or a value that lost its continuation mark. */
function reportStrays(
  root: Section,
  agents: readonly string[],
  name: string,
  all: readonly Property[],
  problems: Problems,
): void {
  for (const { property } of root.remaining) {
    const { key } = property;
    const prefix = key.split(".")[0]!;
    if (agents.includes(prefix) || all.some(({ written }) => written.includes(`\${${key}`))) continue;
    const advice = key.includes(".")
      ? didYouMean(prefix, [name])
      : "; to continue a value, end the line before with \\";
    problems.warn(property, `${key} belongs to no agent, and is ignored${advice}`);
  }
}
