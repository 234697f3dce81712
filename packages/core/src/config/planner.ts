import { createHash } from "node:crypto";
import type { ConfiguredKind } from "../plugin/define.ts";
import { matchName, reportUnlisted, type Binder } from "./binder.ts";
import { field, splitNames } from "./field.ts";
import type { AgentPlan, ChannelPlan, GroupPlan, SinkPlan, SourcePlan } from "./plan.ts";
import type { Problems } from "./problems.ts";
import type { Property } from "./properties.ts";
import type { Section } from "./section.ts";
import { didYouMean } from "./suggest.ts";
import { valueText } from "./value-text.ts";

const LISTS = ["sources", "channels", "sinks", "sinkgroups"] as const;

const DEAD_LETTER_BYTES = field.integer({ min: 65_536 }).default(256 * 1024 * 1024);

interface Listed {
  readonly name: string;
  readonly fingerprint: string;
  readonly section: Section;
}

/** Turns one agent's section of a config into its plan, reporting all that is wrong with the wiring. */
export class Planner {
  readonly #binder: Binder;
  readonly #problems: Problems;

  constructor(binder: Binder, problems: Problems) {
    this.#binder = binder;
    this.#problems = problems;
  }

  /** The plan is whole only if no error was reported. */
  async plan(name: string, agent: Section): Promise<AgentPlan> {
    const [sources = [], channels = [], sinks = [], groups = []] = LISTS.map((list) =>
      this.#listed(agent, list),
    );
    const deadLetterBytes = this.#binder.value(agent, "deadLetters.maxBytes", DEAD_LETTER_BYTES);
    for (const { name: key, property } of agent.remaining) {
      this.#problems.warn(
        property,
        `${property.key} is not a key of an agent, and is ignored${didYouMean(key.split(".")[0]!, LISTS)}`,
      );
    }
    if (sources.length + sinks.length === 0) {
      this.#problems.error(
        agent.place,
        `${name} has no source and no sink; list them in ${name}.sources and ${name}.sinks`,
      );
    }

    const channelNames = channels.map((channel) => channel.name);
    const fed = new Set<string>();
    const drained = new Set<string>();
    const grouped = new Map<string, string>();
    const plan: AgentPlan = {
      name,
      sources: await inTurn(sources, (source) => this.#source(source, channelNames, fed)),
      sinks: await inTurn(sinks, (sink) => this.#sink(sink, channelNames, drained)),
      channels: await inTurn(channels, (channel) => this.#channel(channel, fed, drained)),
      groups: await inTurn(groups, (group) =>
        this.#group(
          group,
          sinks.map((sink) => sink.name),
          grouped,
        ),
      ),
      deadLetterBytes,
      secrets: this.#binder.secrets,
    };
    return plan;
  }

  #listed(agent: Section, list: string): Listed[] {
    const property = agent.take({ spellings: [list] });
    const all = agent.section(list, { place: property });
    const names = property ? this.#names(property) : [];
    const listed = names.flatMap((name) => {
      const section = all.section(name, { siblings: names, place: property });
      if (section.remaining.length === 0) {
        this.#problems.warn(property!, `${property!.key} lists ${name}, which has no keys and is left out`);
        return [];
      }
      const settings = section.remaining.map(({ name: key, property: { value } }) =>
        JSON.stringify([key, value]),
      );
      // Flume's `config` key named a Java class that checked the others.
      section.take({ spellings: ["config"] });
      return [
        { name, section, fingerprint: createHash("sha256").update(settings.sort().join()).digest("hex") },
      ];
    });
    reportUnlisted(all, this.#problems, names);
    return listed;
  }

  async #channel(
    { name, fingerprint, section }: Listed,
    fed: Set<string>,
    drained: Set<string>,
  ): Promise<ChannelPlan | undefined> {
    if (!fed.has(name) && !drained.has(name)) {
      return this.#problems.warn(
        section.place,
        `no source or sink uses the channel ${name}, so it is left out`,
      );
    }
    const component = await this.#binder.component("channel", section);
    if (component && !drained.has(name)) {
      this.#problems.warn(
        section.place,
        `no sink takes from the channel ${name}, so it will fill and then hold back its sources`,
      );
    }
    return component && { name, fingerprint, component };
  }

  async #source(
    { name, fingerprint, section }: Listed,
    known: string[],
    fed: Set<string>,
  ): Promise<SourcePlan | undefined> {
    const channels = this.#references(section, "channels", "channel", known);
    for (const channel of channels) fed.add(channel);
    const interceptors = (await this.#binder.nested({ kind: "interceptor", style: "list" }, section, {
      spellings: ["interceptors"],
      mistakes: [],
      exact: false,
    })) as Map<string, ConfiguredKind<"interceptor">> | undefined;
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

  async #sink(
    { name, fingerprint, section }: Listed,
    known: string[],
    drained: Set<string>,
  ): Promise<SinkPlan | undefined> {
    const channels = this.#references(section, "channel", "channels", known);
    for (const channel of channels) drained.add(channel);
    if (channels.length > 1) {
      this.#problems.error(
        section.place,
        `${section.prefix}channel names ${channels.join(" and ")}, but a sink takes from one channel; add a sink for each`,
      );
    }
    const component = await this.#binder.component("sink", section);
    return component && channels[0] !== undefined
      ? { name, fingerprint, component, channel: channels[0] }
      : undefined;
  }

  async #group(
    { name, fingerprint, section }: Listed,
    known: string[],
    grouped: Map<string, string>,
  ): Promise<GroupPlan | undefined> {
    const sinks = this.#references(section, "sinks", "sink", known);
    for (const sink of sinks) {
      const other = grouped.get(sink);
      if (other !== undefined)
        this.#problems.error(
          section.place,
          `the sink ${sink} is in both ${other} and ${name}; a sink belongs to one group`,
        );
      grouped.set(sink, name);
    }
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

  /** The components that a required key names. As in Flume, an unknown one among known ones is passed over. */
  #references(section: Section, key: string, mistake: string, known: readonly string[]): string[] {
    const property = section.take({ spellings: [key], mistakes: [mistake] });
    if (!property)
      return this.#problems.error(section.place, `${section.prefix}${key} is required; add it`) ?? [];
    const names = this.#names(property).map((name) => ({
      name,
      match: matchName(name, known, property, this.#problems),
    }));
    const found = names.flatMap(({ match }) => match ?? []);
    if (names.length === 0) this.#problems.error(property, `${property.key} names nothing`);
    for (const { name } of names.filter(({ match }) => match === undefined)) {
      const advice = didYouMean(name, known) || `; the agent has ${known.join(", ") || "none"}`;
      const message = `${property.key} names ${name}, which the agent does not list and configure${advice}`;
      if (found.length > 0) this.#problems.warn(property, message);
      else this.#problems.error(property, message);
    }
    return [...new Set(found)];
  }

  #names(property: Property): string[] {
    return splitNames(valueText(property, "word", this.#problems));
  }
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
