import type { AgentPlan, ChannelPlan, SinkPlan, SourcePlan } from "../config/plan.ts";
import type { DeadLetters } from "../dead-letters/dead-letters.ts";
import { ChannelRunner } from "../delivery/channel-runner.ts";
import { firstReady, SinkGroup } from "../delivery/sink-group.ts";
import { SinkRunner } from "../delivery/sink-runner.ts";
import { SourceRunner } from "../delivery/source-runner.ts";
import type { Context, LogWriter } from "../plugin/context.ts";
import type { Registry } from "../plugin/registry.ts";
import type { Selector, SinkProcessor } from "../plugin/routing.ts";
import type { Names } from "./changes.ts";
import { createContext, stateDirectoryOf } from "./context.ts";
import { createLogger, Monitor, type ComponentKind } from "./monitor.ts";
import { claimedPaths } from "./stranded.ts";
import type { Taps } from "./taps.ts";

export interface AssemblySetting {
  readonly registry: Registry;
  readonly stateDirectory: string;
  readonly log: LogWriter;
  readonly taps: Taps;
  readonly deadLetters: DeadLetters;
  readonly onChange: () => void;
}

interface Running<Plan, Runner> {
  plan: Plan;
  readonly runner: Runner;
  readonly monitor: Monitor;
}

export type RunningChannel = Running<ChannelPlan, ChannelRunner>;
export type RunningSource = Running<SourcePlan, SourceRunner> & { readonly selector: Selector };
export type RunningSink = Running<SinkPlan, SinkRunner>;

/** An agent's runners, made from its plan and wired to one another. It starts and stops none of them. */
export class Assembly {
  readonly channels = new Map<string, RunningChannel>();
  readonly sources = new Map<string, RunningSource>();
  readonly sinks = new Map<string, RunningSink>();
  readonly #setting: AssemblySetting;
  readonly #groupOfSink = new Map<string, SinkGroup>();
  #claimed: readonly string[] = [];

  constructor(setting: AssemblySetting) {
    this.#setting = setting;
  }

  sinksOf(channel: string): RunningSink[] {
    return [...this.sinks.values()].filter(({ plan }) => plan.channel === channel);
  }

  remove(names: Names): void {
    for (const kind of ["sources", "channels", "sinks"] as const)
      for (const name of names[kind]) this[kind].delete(name);
  }

  /** Makes and returns the runners that `plan` has and that are not here yet. */
  complete(plan: AgentPlan): { channels: RunningChannel[]; sources: RunningSource[]; sinks: RunningSink[] } {
    const add = <Plan extends { name: string }, Made>(
      all: Map<string, Made>,
      plans: readonly Plan[],
      make: (plan: Plan) => Made,
    ) =>
      plans
        .filter(({ name }) => !all.has(name))
        .map((part) => all.set(part.name, make(part)).get(part.name)!);
    this.#claimed = claimedPaths(plan);
    const channels = add(this.channels, plan.channels, (channel) => this.#channel(channel));
    const sources = add(this.sources, plan.sources, (source) => this.#source(source));
    const sinks = add(this.sinks, plan.sinks, (sink) => this.#sink(sink));
    this.#regroup(plan);
    return { channels, sources, sinks };
  }

  /** Gives a channel new settings. Returns how many events it could not keep. */
  reopen(plan: ChannelPlan): Promise<number> {
    const channel = this.channels.get(plan.name)!;
    channel.plan = plan;
    return channel.runner.reopen(plan.component);
  }

  #channel(plan: ChannelPlan): RunningChannel {
    const parts = this.#partsOf("channel", plan);
    const runner = new ChannelRunner({
      ...parts,
      component: plan.component,
      isClaimed: (path) => this.#claimed.includes(path),
      deadLetter: (batch, reason) =>
        this.#setting.deadLetters.add("rejected", batch, { channel: plan.name }, reason, parts.monitor),
    });
    runner.changed.listen(this.#setting.onChange);
    return { ...parts, plan, runner };
  }

  #source(plan: SourcePlan): RunningSource {
    const parts = this.#partsOf("source", plan);
    const selector = plan.selector.create({ ...parts.context, channels: plan.channels });
    const runner = new SourceRunner({
      ...parts,
      name: plan.name,
      component: plan.component,
      selector,
      interceptors: new Map(
        Array.from(plan.interceptors, ([name, interceptor]) => [name, parts.context.create(interceptor)]),
      ),
      channels: new Map(plan.channels.map((name) => [name, this.channels.get(name)!.runner])),
      deadLetters: this.#setting.deadLetters,
      onChange: this.#setting.onChange,
    });
    return { ...parts, plan, runner, selector };
  }

  #sink(plan: SinkPlan): RunningSink {
    const parts = this.#partsOf("sink", plan);
    const group = () => this.#groupOfSink.get(plan.name);
    const stage = { sink: plan.name, channel: plan.channel };
    const runner = new SinkRunner({
      ...parts,
      component: plan.component,
      channel: this.channels.get(plan.channel)!.runner,
      deadLetter: (batch, reason) =>
        this.#setting.deadLetters.add("rejected", batch, stage, reason, parts.monitor),
      restMs: (failures) => group()?.processor.restMs?.(plan.name, failures),
      onChange: () => {
        group()?.dispatch();
        this.#setting.onChange();
      },
    });
    return { ...parts, plan, runner };
  }

  #regroup({ groups }: AgentPlan): void {
    const form = (sinks: readonly string[], processor: SinkProcessor) => {
      const group = new SinkGroup(
        processor,
        new Map(sinks.map((sink) => [sink, this.sinks.get(sink)!.runner])),
      );
      for (const sink of sinks) this.#groupOfSink.set(sink, group);
    };
    this.#groupOfSink.clear();
    for (const sink of this.sinks.keys()) form([sink], firstReady([sink]));
    for (const { name, sinks, processor } of groups) {
      const log = createLogger(this.#setting.log, `sink group ${name}`);
      form(sinks, processor.create({ ...this.#contextOf("group", name, { log, count: () => {} }), sinks }));
    }
    for (const group of this.#groupOfSink.values()) group.dispatch();
  }

  #partsOf(kind: ComponentKind, { name, component }: ChannelPlan | SourcePlan | SinkPlan) {
    const monitor = new Monitor(kind, name, component.definition.type, this.#setting.log, this.#setting.taps);
    return { monitor, context: this.#contextOf(kind, name, monitor) };
  }

  #contextOf(kind: string, name: string, { log, count }: Pick<Context, "log" | "count">): Context {
    const { registry, stateDirectory } = this.#setting;
    return createContext({
      name,
      log,
      count,
      registry,
      stateDirectory: stateDirectoryOf(stateDirectory, kind, name),
    });
  }
}
