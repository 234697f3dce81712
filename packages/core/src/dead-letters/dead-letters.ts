import { existsSync } from "node:fs";
import type { Batch } from "../events/batch.ts";
import type { LogWriter } from "../plugin/context.ts";
import type { Receipt } from "../plugin/source.ts";
import { Monitor } from "../runtime/monitor.ts";
import { retry } from "../runtime/retry.ts";
import { unwatched } from "../util/async.ts";
import { deadLetterDirectory, type Letters, type Shelf, type Stage } from "./letters.ts";
import { serveRequests, type Request } from "./requests.ts";
import { DeadLetterStore } from "./store.ts";

const NOTICE_MS = 60_000;
const LONGEST_REASON = 1000;

export interface DeadLetterSetting {
  readonly stateDirectory: string;
  readonly log: LogWriter;
  /** Takes secrets out of a text. */
  readonly redact: (text: string) => string;
  /** Puts letters back where they left the flow. */
  readonly putBack: (letters: Letters, signal: AbortSignal) => Promise<Receipt>;
}

/** A running agent's dead letters. The store is created when it is first needed. */
export class DeadLetters {
  readonly monitor: Monitor;
  readonly #setting: DeadLetterSetting;
  readonly #directory: string;
  readonly #stopping = new AbortController();
  readonly #noticedAt = new Map<Monitor, number>();
  #maxBytes = Infinity;
  #store: Promise<DeadLetterStore> | undefined;
  #endRequests: (() => Promise<unknown>) | undefined;

  constructor(setting: DeadLetterSetting) {
    this.#setting = setting;
    this.#directory = deadLetterDirectory(setting.stateDirectory);
    this.monitor = new Monitor("store", "dead-letters", "dead-letters", setting.log);
    this.monitor.running();
  }

  /** Sets the cap, and begins to serve requests if there are letters from an earlier run. */
  configure(maxBytes: number): void {
    this.#maxBytes = maxBytes;
    if (this.#store || existsSync(this.#directory))
      void unwatched(this.#open().then((store) => store.resize(maxBytes)));
  }

  /** Resolves once the events are on disk. `from` is the component that gives them up. */
  async add(shelf: Shelf, batch: Batch, stage: Stage, why: string, from: Monitor): Promise<void> {
    const reason = this.#setting.redact(why).slice(0, LONGEST_REASON);
    const time = Date.now();
    if (time - (this.#noticedAt.get(from) ?? 0) >= NOTICE_MS) {
      this.#noticedAt.set(from, time);
      from.log.warn(`events are going to the dead letters: ${reason}`);
    }
    await (await this.#open()).add(shelf, batch.compact(), { ...stage, reason, time });
    from.count(shelf === "unrouted" ? "EventUnroutedCount" : "EventDeadLetteredCount", batch.length);
  }

  /** From now on nothing waits for room, and replays end. */
  stop(): void {
    this.#stopping.abort();
  }

  /** Call it once the channels have closed, which settles what was replayed into them. */
  async close(): Promise<void> {
    const store = await this.#store?.catch(() => undefined);
    await this.#endRequests?.();
    await store?.close();
    this.monitor.stopped();
  }

  #open(): Promise<DeadLetterStore> {
    const { monitor } = this;
    const stopping = this.#stopping.signal;
    const attempt = async () => {
      const store = await DeadLetterStore.open({
        directory: this.#directory,
        maxBytes: this.#maxBytes,
        monitor,
        stopping,
      });
      const carryOut = ({ action, selection }: Request) =>
        action === "purge"
          ? store.purge(selection)
          : store.replay(selection, (letters) => this.#setting.putBack(letters, stopping));
      try {
        this.#endRequests = await serveRequests(this.#directory, carryOut, monitor.log, stopping);
      } catch (error) {
        await store.close();
        throw error;
      }
      return store;
    };
    return (this.#store ??= retry(attempt, monitor, stopping));
  }
}
