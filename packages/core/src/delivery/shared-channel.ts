// A shared channel has two halves that meet only in its store. Puts leave through the outlet. What the reader brings
// waits in an ordinary channel in memory, so leases, rollback and sinks' state work as anywhere; once that channel
// lets events go, the reader may acknowledge them. None is saved at a stop, since the store still has them.

import { randomUUID } from "node:crypto";
import type { Batch } from "../events/batch.ts";
import type { DurableStore } from "../plugin/channel.ts";
import type { Receipt } from "../plugin/source.ts";
import type { Monitor } from "../runtime/monitor.ts";
import { sleep, unwatched } from "../util/async.ts";
import { recoverChannel } from "./channel-recovery.ts";
import { Channel, type ChannelParts } from "./channel.ts";
import { Ledger } from "./ledger.ts";
import { memoryStore } from "./memory-store.ts";
import { Milestones } from "./milestones.ts";
import { SharedOutlet, type SharedParts } from "./shared-outlet.ts";
import { SharedReading } from "./shared-reading.ts";
import { SOURCE_WINDOW_BYTES } from "./sizes.ts";

/** Puts are counted by the outlet. These are the names under which the other half counts its own. */
const READ_COUNTERS: Readonly<Record<string, string>> = {
  EventPutAttemptCount: "EventFetchAttemptCount",
  EventPutSuccessCount: "EventFetchSuccessCount",
  BytesPut: "BytesFetched",
};

export class SharedChannel extends Channel {
  readonly #shared: SharedParts;
  readonly #outlet: SharedOutlet;
  /** The number below which every event that was read is delivered. */
  readonly #delivered: Milestones;
  #read = 0;
  #reading: SharedReading | undefined;
  #formerReadings: Promise<unknown> | undefined;

  private constructor(parts: ChannelParts, shared: SharedParts, delivered: Milestones) {
    super(parts);
    this.#shared = shared;
    this.#outlet = new SharedOutlet(shared);
    this.#delivered = delivered;
  }

  static async open(shared: SharedParts, ledgerDirectory: string): Promise<SharedChannel> {
    const delivered = new Milestones();
    const memory = memoryStore(shared.store.limits);
    const contents = { id: randomUUID(), first: 0, next: 0 };
    const store: DurableStore = {
      ...memory,
      durable: true,
      open: async () => contents,
      close: async () => {},
      release: (before) => (delivered.advance(before), memory.release(before)),
    };
    const ledger = await Ledger.open(ledgerDirectory);
    // What a sink wrote past its last commit may come again to another agent, or not at all, so it keeps that.
    const recovered = await recoverChannel(
      store,
      contents,
      { saved: ledger.saved, isDamaged: true, shelved: ledger.shelved },
      new Set(),
    );
    const parts: ChannelParts = {
      ...recovered,
      store,
      storeId: contents.id,
      next: 0,
      ledger: {
        write: (state) => ledger.write({ ...state, outstanding: [] }),
        writeShelf: (shelf) => ledger.writeShelf(shelf),
        close: () => ledger.close(),
      },
      monitor: readingMonitor(shared.monitor),
      changed: shared.changed,
    };
    return new SharedChannel(parts, shared, delivered);
  }

  override get isBehind(): boolean {
    return this.#outlet.weight > SOURCE_WINDOW_BYTES.durable && !this.#outlet.isFailing;
  }

  override get waitingWeight(): number {
    return this.#outlet.weight;
  }

  override hasRoomFor(): boolean {
    return this.#outlet.weight <= SOURCE_WINDOW_BYTES.durable && !this.#outlet.isFailing;
  }

  override put(batch: Batch): Receipt {
    // While it is read, a tap sees each event as it comes back.
    if (!this.#reading) this.#shared.monitor.show("channel", batch);
    const stored = this.#outlet.put(batch);
    return { accepted: stored, safe: stored };
  }

  /** Reads from the store for as long as some sink takes from the channel. */
  setTaken(isTaken: boolean): void {
    if (!isTaken) {
      this.#formerReadings = Promise.all([this.#formerReadings, this.#reading?.close()]);
      this.#reading = undefined;
      return;
    }
    const { monitor } = this.#shared;
    this.#reading ??= new SharedReading({
      ...this.#shared,
      emit: (batch) => {
        if (batch.length > 0) super.put(batch.withOrigin(undefined));
        return unwatched(this.#delivered.reaching((this.#read += batch.length)));
      },
      hasRoom: () => super.waitingWeight < SOURCE_WINDOW_BYTES.volatile,
      onStarted: () => {
        if (!this.#outlet.isFailing) monitor.running();
      },
    });
  }

  /** Ends reading, so that the sinks can drain what was read. */
  endIntake(): void {
    this.#reading?.endIntake();
  }

  override async close(): Promise<number> {
    this.endIntake();
    const [lost] = await Promise.all([this.#outlet.close(), this.#closeReadingHalf()]);
    return lost;
  }

  async #closeReadingHalf(): Promise<void> {
    await super.close();
    this.#delivered.abandon(new Error("the channel was closed before the events were delivered"));
    // The reader hears of the last deliveries first.
    await sleep(0);
    this.setTaken(false);
    await this.#formerReadings;
  }
}

/** To the half in memory, a backlog in the store looks like a full channel, which it is not. */
function readingMonitor(monitor: Monitor): Monitor {
  const changes: Partial<Monitor> = {
    count: (counter, amount) => monitor.count(READ_COUNTERS[counter] ?? counter, amount),
    full: () => {},
  };
  return new Proxy(monitor, {
    get(_, key: keyof Monitor) {
      const value = changes[key] ?? monitor[key];
      return typeof value === "function" ? value.bind(monitor) : value;
    },
  });
}
