import { isDeepStrictEqual } from "node:util";
import { Batch, type ChannelStore, type Entry } from "@millrace/core";
import { AWKWARD_EVENTS, fingerprintsOf } from "./awkward-events.ts";
import { crash } from "./crash.ts";
import type { Trial } from "./trial.ts";

const ACTIONS = 120;
const ACTIONS_SHOWN = 5;

/** Takes a store through random actions, and compares each answer with that of a plain list. */
export class StoreModel {
  readonly #trial: Trial<"channel">;
  readonly #seed: number;
  /** Those that hold an event which is not released. */
  #entries: Entry[] = [];
  #store: ChannelStore;
  #id: string | undefined;
  #state: number;
  #released = 0;
  #next = 0;

  constructor(trial: Trial<"channel">, seed: number) {
    this.#trial = trial;
    this.#state = this.#seed = seed;
    this.#store = trial.component.create(trial.context) as ChannelStore;
  }

  async run(): Promise<void> {
    const actions = Object.entries({
      append: () => this.#append(),
      read: () => this.#read(this.#released + this.#below(this.#next - this.#released + 1)),
      "read during an append": () => Promise.all([this.#read(this.#released), this.#append()]),
      release: () => this.#release(),
      ...(this.#store.durable && { restart: () => this.#restart() }),
    });
    const history: string[] = [];
    try {
      await this.#open();
      while (history.length < ACTIONS) {
        const [name, act] = actions[this.#below(actions.length)]!;
        history.push(name);
        await act();
      }
      await this.#readAll();
    } catch (cause) {
      const last = history.slice(-ACTIONS_SHOWN).join(", ");
      throw new Error(`with seed ${this.#seed}, after ${history.length} actions (…, ${last})`, { cause });
    } finally {
      await this.#close();
    }
  }

  async #append(): Promise<void> {
    let next = this.#next;
    const entries = Array.from({ length: 1 + this.#below(3) }, (): Entry => {
      const events = this.#trial.events
        .next(1 + this.#below(8))
        .map((body) => (this.#below(8) > 0 ? { body } : AWKWARD_EVENTS[this.#below(AWKWARD_EVENTS.length)]!));
      const first = next;
      next += events.length;
      // A slice, as most batches are: its buffer holds more than its events.
      const batch = Batch.from([{ body: "not stored" }, ...events]).slice(1);
      return { first, batch, note: this.#below(2) > 0 ? `note ✓ ${first}` : undefined };
    });
    this.#entries.push(...entries);
    await this.#trial.step("append", () => this.#store.append(entries));
    this.#next = next;
  }

  /** Returns the number of the event that follows what was read. */
  async #read(from: number): Promise<number> {
    const isStored = from < this.#next;
    const entries = await this.#trial.step("read", () => this.#store.read(from));
    if (isStored && entries.length === 0) throw new Error(`read(${from}) found nothing`);
    const expected = this.#entries.filter((entry) => endOf(entry) > from);
    entries.forEach((entry, index) => {
      const model = expected[index];
      const refuse = (what: string) => new Error(`read(${from}) gave the entry ${entry.first} ${what}`);
      if (entry.first !== model?.first) throw refuse(`where ${model?.first ?? "none"} was due`);
      if (entry.note !== model.note) throw refuse("with another note");
      if (!isDeepStrictEqual(fingerprintsOf(entry.batch), fingerprintsOf(model.batch)))
        throw refuse("with other bodies or headers");
    });
    return entries.length > 0 ? endOf(entries.at(-1)!) : from;
  }

  async #readAll(): Promise<void> {
    for (let from = this.#released; from < this.#next;) from = await this.#read(from);
  }

  async #release(): Promise<void> {
    const held = this.#next - this.#released;
    this.#released += this.#below(4) > 0 ? this.#below(held + 1) : held;
    this.#entries = this.#entries.filter((entry) => endOf(entry) > this.#released);
    await this.#trial.step("release", () => this.#store.release(this.#released));
  }

  async #restart(): Promise<void> {
    await (this.#below(2) > 0 ? this.#close() : crash(this.#trial.sandbox.directory, () => this.#close()));
    this.#store = this.#trial.component.create(this.#trial.context) as ChannelStore;
    await this.#open();
    await this.#readAll();
  }

  async #open(): Promise<void> {
    const store = this.#store;
    if (!store.durable) return;
    const { id, first, next } = await this.#trial.step("open", () => store.open());
    const isEmpty = this.#released === this.#next;
    if (id !== this.#id && isEmpty) [this.#id, this.#released, this.#next] = [id, next, next];
    if (id !== this.#id) throw new Error("open gave a new id although events were stored");
    if (first > this.#released || next !== this.#next) {
      throw new Error(`open found the events ${first} to ${next}, not ${this.#released} to ${this.#next}`);
    }
  }

  async #close(): Promise<void> {
    const store = this.#store;
    if (store.durable) await this.#trial.step("close", () => store.close());
  }

  #below(limit: number): number {
    this.#state = (Math.imul(this.#state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((this.#state / 2 ** 32) * limit);
  }
}

function endOf({ first, batch }: Entry): number {
  return first + batch.length;
}
