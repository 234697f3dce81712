import type { AgentPlan, ChannelPlan, SinkPlan, SourcePlan } from "../config/plan.ts";
import { ChannelRunner } from "../delivery/channel-runner.ts";
import { firstReady, SinkGroup } from "../delivery/sink-group.ts";
import { SinkRunner } from "../delivery/sink-runner.ts";
import { SourceRunner } from "../delivery/source-runner.ts";
import type { Context, LogWriter } from "../plugin/context.ts";
import type { Registry } from "../plugin/registry.ts";
import type { SinkProcessor } from "../plugin/routing.ts";
import { Condition } from "../util/async.ts";
import { createContext, stateDirectoryOf } from "./context.ts";
import { createLogger, Monitor, type ComponentKind, type ComponentStatus } from "./monitor.ts";

/** How long a sink has to commit what it wrote, once the drain is over. */
const SINK_STOP_MS = 3000;

export interface FlowSetting {
  readonly registry: Registry;
  readonly stateDirectory: string;
  readonly log: LogWriter;
}

interface Running<Plan, Runner> {
  readonly plan: Plan;
  readonly runner: Runner;
  readonly monitor: Monitor;
}

/** An agent's running components, and the order in which they start and stop. */
export class Flow {
  readonly #setting: FlowSetting;
  readonly #channels = new Map<string, Running<ChannelPlan, ChannelRunner>>();
  readonly #sources = new Map<string, Running<SourcePlan, SourceRunner> & { optional: readonly string[] }>();
  readonly #sinks = new Map<string, Running<SinkPlan, SinkRunner>>();
  readonly #groupOfSink = new Map<string, SinkGroup>();
  /** Notified whenever a drain may have ended. */
  readonly #changed = new Condition();

  constructor(setting: FlowSetting) {
    this.#setting = setting;
  }

  status(): ComponentStatus[] {
    return [...this.#sources.values(), ...this.#channels.values(), ...this.#sinks.values()].map(
      ({ monitor }) => monitor.status(),
    );
  }

  /**
   * Sources recover their positions, then channels open, then sinks and sources start. Resolves once each
   * source has had its first attempt; whatever failed is retried from then on.
   */
  async start(plan: AgentPlan): Promise<void> {
    const channels = plan.channels.map((channel) => this.#addChannel(channel));
    const sources = plan.sources.map((source) => this.#addSource(source));
    const sinks = plan.sinks.map((sink) => this.#addSink(sink));
    this.#regroup(plan);

    for (const {
      plan: { name },
      runner,
    } of channels) {
      const feeders = sources.filter((source) => source.plan.channels.includes(name));
      const resumed = feeders.map(async (source) => ((await source.runner.opened) ? [source.plan.name] : []));
      runner.start(Promise.all(resumed).then((names) => new Set(names.flat())));
    }
    for (const [name, { runner }] of this.#channels) runner.setFeeders(this.#replayingFeeders(name));
    for (const { runner } of [...sinks, ...sources]) runner.start();
    await Promise.all(sources.map(({ runner }) => runner.started));
  }

  /**
   * Intake ends, channels drain until `giveUpDraining` aborts, sinks commit, channels keep what is left, and only
   * then do sources save their positions. Returns how many events could be neither delivered nor kept.
   */
  async stop(giveUpDraining: AbortSignal): Promise<number> {
    const all = <Runner>(running: Map<string, { runner: Runner }>) =>
      Array.from(running.values(), ({ runner }) => runner);
    await Promise.all(all(this.#sources).map((source) => source.stop()));
    await this.#changed.until(
      () => ![...this.#channels.keys()].some((name) => this.#isDraining(name)),
      giveUpDraining,
    );
    await Promise.all(all(this.#sinks).map((sink) => sink.stop(SINK_STOP_MS)));
    const lost = await Promise.all(all(this.#channels).map((channel) => channel.close()));
    await Promise.all(all(this.#sources).map((source) => source.close(0)));
    return lost.reduce((sum, events) => sum + events, 0);
  }

  #isDraining(name: string): boolean {
    const { runner, monitor } = this.#channels.get(name)!;
    const hasWorkingSink = [...this.#sinks.values()].some(
      (sink) => sink.plan.channel === name && !sink.runner.isFailing,
    );
    return hasWorkingSink && monitor.state !== "failing" && (runner.channel?.backlog ?? 0) > 0;
  }

  #replayingFeeders(channel: string): string[] | null {
    const feeders = [...this.#sources.values()].filter(({ plan }) => plan.channels.includes(channel));
    const allReplay = feeders.every(
      ({ plan, optional }) => plan.component.definition.replays && !optional.includes(channel),
    );
    return allReplay ? feeders.map(({ plan }) => plan.name) : null;
  }

  #addChannel(plan: ChannelPlan) {
    const parts = this.#partsOf("channel", plan);
    const running = { ...parts, plan, runner: new ChannelRunner({ ...parts, component: plan.component }) };
    running.runner.changed.listen(() => this.#changed.notify());
    this.#channels.set(plan.name, running);
    return running;
  }

  #addSource(plan: SourcePlan) {
    const parts = this.#partsOf("source", plan);
    const selector = plan.selector.create({ ...parts.context, channels: plan.channels });
    const runner = new SourceRunner({
      ...parts,
      component: plan.component,
      selector,
      interceptors: Array.from(plan.interceptors.values(), parts.context.create),
      channels: new Map(plan.channels.map((name) => [name, this.#channels.get(name)!.runner])),
    });
    const running = { ...parts, plan, runner, optional: selector.optional };
    this.#sources.set(plan.name, running);
    return running;
  }

  #addSink(plan: SinkPlan) {
    const parts = this.#partsOf("sink", plan);
    const group = () => this.#groupOfSink.get(plan.name);
    const runner = new SinkRunner({
      ...parts,
      component: plan.component,
      channel: this.#channels.get(plan.channel)!.runner,
      restMs: (failures) => group()?.processor.restMs?.(plan.name, failures),
      onChange: () => {
        group()?.dispatch();
        this.#changed.notify();
      },
    });
    const running = { ...parts, plan, runner };
    this.#sinks.set(plan.name, running);
    return running;
  }

  #regroup({ groups }: AgentPlan): void {
    const form = (sinks: readonly string[], processor: SinkProcessor) => {
      const group = new SinkGroup(
        processor,
        new Map(sinks.map((sink) => [sink, this.#sinks.get(sink)!.runner])),
      );
      for (const sink of sinks) this.#groupOfSink.set(sink, group);
    };
    for (const sink of this.#sinks.keys()) form([sink], firstReady([sink]));
    for (const { name, sinks, processor } of groups) {
      const log = createLogger(this.#setting.log, `sink group ${name}`);
      form(sinks, processor.create({ ...this.#contextOf("group", name, { log, count: () => {} }), sinks }));
    }
  }

  #partsOf(kind: ComponentKind, { name, component }: ChannelPlan | SourcePlan | SinkPlan) {
    const monitor = new Monitor(kind, name, component.definition.type, this.#setting.log);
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
