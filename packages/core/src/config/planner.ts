import { createHash } from "node:crypto";
import type { Binder } from "./binder.ts";
import { field } from "./field.ts";
import { namesIn, referencesIn, reportUnlisted } from "./names.ts";
import type { AgentPlan, ChannelPlan, GroupPlan, Outline, SinkPlan, SourcePlan } from "./plan.ts";
import type { Problems } from "./problems.ts";
import type { Section } from "./section.ts";
import { didYouMean } from "./suggest.ts";

const LISTS = ["sources", "channels", "sinks", "sinkgroups"];
const DEAD_LETTER_BYTES = field.integer({ min: 65_536 }).default(256 * 1024 * 1024);

interface Listed {
  readonly name: string;
  readonly fingerprint: string;
  readonly section: Section;
}

/** Turns one agent's section of a config into its plan, reporting all that is wrong with the wiring. */
export class Planner {
  /** Filled in by `plan`, whatever is wrong. */
  readonly outline: Outline = { sources: [], channels: [], sinks: [], groups: [] };
  readonly #binder: Binder;
  readonly #problems: Problems;

  constructor(binder: Binder, problems: Problems) {
    this.#binder = binder;
    this.#problems = problems;
  }

  /** The plan is whole only if no error was reported. */
  async plan(name: string, agent: Section): Promise<Omit<AgentPlan, "secrets">> {
    const groups = this.#listed(agent, "sinkgroups", []);
    const sinks = this.#listed(agent, "sinks", namesOf(groups));
    const sources = this.#listed(agent, "sources", []);
    const channels = this.#listed(agent, "channels", []);
    const deadLetterBytes = this.#binder.value(agent, "deadLetters.maxBytes", DEAD_LETTER_BYTES);
    for (const { name: key, property } of agent.remaining) {
      const advice = didYouMean(key.split(".")[0]!, LISTS);
      this.#problems.warn(property, `${property.key} is not a key of an agent, and is ignored${advice}`);
    }
    if (sources.length + sinks.length === 0) {
      this.#problems.error(
        agent.place,
        `${name} has no source and no sink; list them in ${name}.sources and ${name}.sinks`,
      );
    }
    return {
      name,
      sources: await inTurn(sources, (source) => this.#source(source, namesOf(channels))),
      sinks: await inTurn(sinks, (sink) => this.#sink(sink, namesOf(channels))),
      channels: await inTurn(channels, (channel) => this.#channel(channel)),
      groups: await inTurn(groups, (group) => this.#group(group, namesOf(sinks))),
      deadLetterBytes,
    };
  }

  /** `groups` are names that people also list here, and that stand for no component. */
  #listed(agent: Section, list: string, groups: readonly string[]): Listed[] {
    const property = agent.take({ spellings: [list] });
    const all = agent.section(list, { place: property });
    const names = namesIn(property, this.#problems);
    const listed = names.flatMap((name) => {
      const section = all.section(name, { siblings: names, place: property });
      if (section.remaining.length === 0) {
        const message = `${property!.key} lists ${name}, which has no keys; configure it, or remove it from the list`;
        return (
          (groups.includes(name)
            ? this.#problems.warn(property!, message)
            : this.#problems.error(property!, message)) ?? []
        );
      }
      const settings = section.remaining.map(({ name: key, property: { value } }) =>
        JSON.stringify([key, value]),
      );
      // Flume's `config` key named a Java class that checked the others.
      section.take({ spellings: ["config"] });
      return [{ name, section, fingerprint: digestOf(settings.sort()) }];
    });
    reportUnlisted(all, names, this.#problems);
    return listed;
  }

  async #source({ name, fingerprint, section }: Listed, known: string[]): Promise<SourcePlan | undefined> {
    const channels = this.#references(section, "channels", "channel", known);
    const interceptorNames = section.peek("interceptors")?.split(/[\s,]+/) ?? [];
    this.outline.sources.push({
      name,
      type: section.peek("type"),
      channels,
      interceptors: interceptorNames.map(
        (interceptor) => section.peek(`interceptors.${interceptor}.type`) ?? interceptor,
      ),
      selector: section.peek("selector.type"),
    });
    const interceptors = await this.#binder.list("interceptor", section, { spellings: ["interceptors"] });
    const selector = await this.#binder.component("selector", section.section("selector"), {
      defaultType: "replicating",
      known: channels.length > 0 ? { channel: channels } : undefined,
    });
    const component = await this.#binder.component("source", section);
    return (
      component &&
      interceptors &&
      selector && { name, fingerprint, component, channels, interceptors, selector }
    );
  }

  async #sink({ name, fingerprint, section }: Listed, known: string[]): Promise<SinkPlan | undefined> {
    const [channel, ...others] = this.#references(section, "channel", "channel", known);
    if (others.length > 0) {
      this.#problems.error(
        section.place,
        `${section.prefix}channel names several channels, but a sink takes from one; add a sink for each`,
      );
    }
    this.outline.sinks.push({ name, type: section.peek("type"), channel });
    const { borrowed } = this.#binder;
    const before = borrowed.length;
    const component = await this.#binder.component("sink", section);
    if (borrowed.length > before) fingerprint = digestOf([fingerprint, ...borrowed.slice(before)]);
    return component && channel !== undefined ? { name, fingerprint, component, channel } : undefined;
  }

  async #channel({ name, fingerprint, section }: Listed): Promise<ChannelPlan | undefined> {
    const isDrained = this.outline.sinks.some(({ channel }) => channel === name);
    if (!isDrained && !this.outline.sources.some(({ channels }) => channels.includes(name))) {
      return this.#problems.warn(
        section.place,
        `no source or sink uses the channel ${name}, so it is left out`,
      );
    }
    this.outline.channels.push({ name, type: section.peek("type") });
    const component = await this.#binder.component("channel", section);
    if (component && !isDrained && !component.definition.shared) {
      this.#problems.warn(
        section.place,
        `no sink takes from the channel ${name}, so it will fill and then hold back its sources`,
      );
    }
    return component && { name, fingerprint, component };
  }

  async #group({ name, fingerprint, section }: Listed, known: string[]): Promise<GroupPlan | undefined> {
    const sinks = this.#references(section, "sinks", "sink", known);
    for (const other of this.outline.groups) {
      const shared = sinks.find((sink) => other.sinks.includes(sink));
      if (shared)
        this.#problems.error(
          section.place,
          `the sink ${shared} is in both ${other.name} and ${name}; a sink belongs to one group`,
        );
    }
    this.outline.groups.push({ name, type: section.peek("processor.type") ?? "default", sinks });
    const processor = await this.#binder.component("sink_processor", section.section("processor"), {
      defaultType: sinks.length > 1 ? undefined : "default",
      known: { sink: sinks },
    });
    for (const { property } of section.remaining) {
      this.#problems.warn(
        property,
        `${property.key} is not a key of a sink group, and is ignored; its keys are sinks and processor.*`,
      );
    }
    return processor && { name, fingerprint, sinks, processor };
  }

  /** The components that a required key names. People mix up its singular and its plural. */
  #references(section: Section, key: string, what: string, known: readonly string[]): string[] {
    const property = section.take({ spellings: [key], mistakes: [key === what ? `${what}s` : what] });
    return property
      ? referencesIn(property, what, known, this.#problems)
      : (section.reportMissing(key) ?? []);
  }
}

function digestOf(texts: readonly string[]): string {
  return createHash("sha256").update(texts.join()).digest("hex");
}

function namesOf(all: readonly Listed[]): string[] {
  return all.map(({ name }) => name);
}

async function inTurn<Plan>(
  all: readonly Listed[],
  plan: (listed: Listed) => Promise<Plan | undefined>,
): Promise<Plan[]> {
  const plans: Plan[] = [];
  for (const listed of all) {
    const result = await plan(listed);
    if (result) plans.push(result);
  }
  return plans;
}
