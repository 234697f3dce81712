import type { AgentPlan, SinkPlan, SourcePlan } from "../config/plan.ts";
import { DeadLetters } from "../dead-letters/dead-letters.ts";
import type { Letters } from "../dead-letters/letters.ts";
import { describeError } from "../plugin/errors.ts";
import type { Receipt } from "../plugin/source.ts";
import { Condition } from "../util/async.ts";
import { Assembly, type AssemblySetting, type RunningSource } from "./assembly.ts";
import { changesBetween, type Changes } from "./changes.ts";
import { createLogger, type ComponentStatus } from "./monitor.ts";
import { reportStranded } from "./stranded.ts";

/** How long a sink has to commit what it wrote, once the drain is over. */
const SINK_STOP_MS = 3000;
/** In a reload: how long a channel that is going away may drain, and a source may wait for its events to be safe. */
const RELOAD_WAIT_MS = 3000;

export interface FlowSetting extends Omit<AssemblySetting, "deadLetters" | "onChange"> {
  readonly redact: (text: string) => string;
}

/** The order in which an agent's components start, are replaced and stop. One of those happens at a time. */
export class Flow {
  readonly #setting: FlowSetting;
  readonly #assembly: Assembly;
  readonly #deadLetters: DeadLetters;
  /** Notified whenever a backlog, a sink's health or a source's state may have changed. */
  readonly #changed = new Condition();

  constructor(setting: FlowSetting) {
    this.#setting = setting;
    this.#deadLetters = new DeadLetters({
      ...setting,
      putBack: (letters, signal) => this.#putBack(letters, signal),
    });
    this.#assembly = new Assembly({
      ...setting,
      deadLetters: this.#deadLetters,
      onChange: () => this.#changed.notify(),
    });
  }

  status(): ComponentStatus[] {
    const { sources, channels, sinks } = this.#assembly;
    return [
      ...Array.from(sources.values(), ({ monitor, runner }) => ({
        ...monitor.status(),
        ...runner.progress(),
      })),
      ...[...channels.values(), ...sinks.values(), this.#deadLetters].map(({ monitor }) => monitor.status()),
    ];
  }

  /** Resolves once every source has finished and nothing more can be delivered, or `signal` aborts. */
  untilFinished(signal: AbortSignal): Promise<void> {
    const { sources } = this.#assembly;
    const isDone = ({ runner, selector }: RunningSource) =>
      runner.isFinished &&
      !selector.required.some((channel) =>
        this.#isDraining(channel, ({ monitor }) => monitor.state !== "failed"),
      );
    return this.#changed.until(() => sources.size > 0 && [...sources.values()].every(isDone), signal);
  }

  /**
   * Makes the running components those of `plan`, and leaves alone the ones that already are. Resolves once each new
   * source has had its first attempt; whatever failed is retried from then on.
   */
  async apply(plan: AgentPlan, stopping: AbortSignal): Promise<Changes & { lostEvents: number }> {
    const leaving = changesBetween(this.#assembly, plan).stop.sources;
    await this.#endIntake(leaving);
    const toSave = await this.#channelsToSave(leaving, plan, stopping);
    const changes = changesBetween(this.#assembly, plan, toSave);
    // One may have failed meanwhile.
    await this.#endIntake(changes.stop.sources.filter((name) => !leaving.includes(name)));
    const lostEvents = await this.#takeDown(changes, stopping, RELOAD_WAIT_MS);
    this.#assembly.remove(changes.stop);

    // Sources recover their positions, then channels open, then sinks and sources start.
    const { channels, sources, sinks } = this.#assembly.complete(plan);
    for (const {
      plan: { name },
      runner,
    } of channels) {
      const feeders = sources.filter((source) => source.plan.channels.includes(name));
      const resumed = feeders.map(async (source) => ((await source.runner.opened) ? [source.plan.name] : []));
      runner.start(Promise.all(resumed).then((names) => new Set(names.flat())));
    }
    for (const [name, { runner }] of this.#assembly.channels) {
      runner.setFeeders(this.#replayingFeeders(name));
      runner.setTaken(this.#assembly.sinksOf(name).length > 0);
    }
    for (const { runner } of [...sinks, ...sources]) runner.start();
    this.#deadLetters.configure(plan.deadLetterBytes);
    const log = createLogger(this.#setting.log, "agent");
    await reportStranded(plan, this.#setting.stateDirectory, log).catch((error: unknown) =>
      log.warn(describeError(error)),
    );
    await Promise.race([
      Promise.all(sources.map(({ runner }) => runner.started)),
      this.#changed.until(() => false, stopping, 2 * RELOAD_WAIT_MS),
    ]);
    return { ...changes, lostEvents };
  }

  /** Returns how many events could be neither delivered nor kept. */
  async stop(giveUpDraining: AbortSignal): Promise<number> {
    const { sources, channels, sinks } = this.#assembly;
    const stop = { sources: [...sources.keys()], channels: [...channels.keys()], sinks: [...sinks.keys()] };
    this.#deadLetters.stop();
    await this.#endIntake(stop.sources);
    return this.#takeDown({ stop, reopen: [] }, giveUpDraining, undefined, () => this.#deadLetters.close());
  }

  async #endIntake(sources: readonly string[]): Promise<void> {
    await Promise.all(sources.map((name) => this.#assembly.sources.get(name)!.runner.stop()));
  }

  /**
   * A source's successor reads again what was not yet safe, and a channel can tell that from new events only behind a
   * replicating selector. So the channels in which such events linger must put them on disk first.
   */
  async #channelsToSave(
    leaving: readonly string[],
    plan: AgentPlan,
    stopping: AbortSignal,
  ): Promise<string[]> {
    const { sources, channels } = this.#assembly;
    const fed = leaving.flatMap((name) => {
      const { plan: old, selector } = sources.get(name)!;
      const next = plan.sources.find((source) => source.name === name);
      const staysReplicating = selector.replicates && next?.selector.definition === old.selector.definition;
      return old.component.definition.replays && !staysReplicating ? old.channels : [];
    });
    const unsafe = () =>
      fed.filter((name) => {
        const { channel } = channels.get(name)!.runner;
        return channel && (channel.waitingWeight > 0 || (!channel.isDurable && channel.backlog > 0));
      });
    await this.#changed.until(() => unsafe().length === 0, stopping, RELOAD_WAIT_MS);
    return unsafe();
  }

  /** Once intake has ended: channels drain, sinks commit, channels keep what is left, and only then do sources save positions. */
  async #takeDown(
    { stop, reopen }: Pick<Changes, "stop" | "reopen">,
    giveUpDraining: AbortSignal,
    waitMs: number | undefined,
    afterChannels?: () => Promise<void>,
  ): Promise<number> {
    const sources = stop.sources.map((name) => this.#assembly.sources.get(name)!);
    const channels = stop.channels.map((name) => this.#assembly.channels.get(name)!);
    for (const { runner } of channels) runner.endIntake();
    const isDrained = () =>
      !stop.channels.some((name) => this.#isDraining(name, ({ runner }) => !runner.isFailing));
    await this.#changed.until(isDrained, giveUpDraining, waitMs);
    await Promise.all(stop.sinks.map((name) => this.#assembly.sinks.get(name)!.runner.stop(SINK_STOP_MS)));
    const lost = await Promise.all([
      ...channels.map(({ runner }) => runner.close()),
      ...reopen.map((plan) => this.#assembly.reopen(plan)),
    ]);
    await afterChannels?.();
    await Promise.all(
      sources.map(({ plan, runner }) =>
        runner.close(this.#gainsByWaiting(plan, stop.sinks) ? (waitMs ?? 0) : 0),
      ),
    );
    return lost.reduce((sum, events) => sum + events, 0);
  }

  /** A listener's port is shut while it waits, so it does not wait for events that are accepted and cannot move on. */
  #gainsByWaiting({ component, channels }: SourcePlan, stoppedSinks: readonly string[]): boolean {
    const isAccepted = (name: string) => !this.#assembly.channels.get(name)!.runner.channel?.waitingWeight;
    const isStuck = (name: string) =>
      this.#assembly
        .sinksOf(name)
        .every(({ plan, runner }) => runner.isFailing || stoppedSinks.includes(plan.name));
    return Boolean(component.definition.replays) || !channels.every(isAccepted) || !channels.some(isStuck);
  }

  #isDraining(name: string, canWork: (sink: ReturnType<Assembly["sinksOf"]>[number]) => boolean): boolean {
    const { runner, monitor } = this.#assembly.channels.get(name)!;
    return (
      monitor.state !== "failing" &&
      (runner.channel?.backlog ?? 0) > 0 &&
      this.#assembly.sinksOf(name).some(canWork)
    );
  }

  #replayingFeeders(channel: string): string[] | null {
    const feeders = [...this.#assembly.sources.values()].filter(({ plan }) =>
      plan.channels.includes(channel),
    );
    const allReplay = feeders.every(
      ({ plan, selector }) => plan.component.definition.replays && !selector.optional.includes(channel),
    );
    return allReplay ? feeders.map(({ plan }) => plan.name) : null;
  }

  async #putBack({ batch, cause }: Letters, signal: AbortSignal): Promise<Receipt> {
    const { sources, channels, sinks } = this.#assembly;
    signal.throwIfAborted();
    if ("source" in cause) {
      const source = sources.get(cause.source);
      if (!source)
        throw new Error(`cannot replay to the source ${cause.source}, which the config no longer has`);
      return source.runner.emitAgain(batch, cause.passed);
    }
    const sink: SinkPlan | undefined = "sink" in cause ? sinks.get(cause.sink)?.plan : undefined;
    const channel = channels.get(sink?.channel ?? cause.channel);
    if (!channel) {
      throw new Error(
        "sink" in cause
          ? `cannot replay to the sink ${cause.sink}: the config has neither it nor its channel`
          : `cannot replay to the channel ${cause.channel}, which the config no longer has`,
      );
    }
    const receipt = channel.runner.put(batch);
    await receipt.accepted;
    return receipt;
  }
}
