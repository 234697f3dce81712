// The times in row keys. Each is in the channel's ledger before any row with it is sent, and stays there until its
// event can no longer come again: first as a declaration, which is a stamp in JSON, and then in the sink's state.

import type { Recovery, Sequence, SinkContext } from "@millrace/core";

/** The events of `id` from `from` up to `to` have the times `time`, `time + step` and so on. */
type Stamp = readonly [id: string, from: number, to: number, time: number, step: number];

export type ClockState = {
  readonly stamps: readonly Stamp[];
  /** No event has this time or a later one as its distinct time. */
  readonly next: number;
};

/** The first distinct time that is free, by destination. Sinks that share one must not give the same time. */
const nextTimes = new Map<string, number>();

export class Clock {
  readonly #destination: string;
  readonly #step: number;
  readonly #declare: SinkContext["declare"];
  #stamps: Stamp[] = [];

  constructor(kind: "shared" | "distinct", destination: string, declare: SinkContext["declare"]) {
    this.#destination = destination;
    this.#step = kind === "distinct" ? 1 : 0;
    this.#declare = declare;
  }

  get state(): ClockState {
    return { stamps: [...this.#stamps], next: this.#next };
  }

  recover({ state, declared }: Recovery<ClockState | null>): void {
    this.#stamps = [...(state?.stamps ?? [])];
    this.#pass(state?.next ?? 0);
    for (const text of declared) this.#add(JSON.parse(text) as Stamp);
  }

  /** The time of each of `length` events. A retry may be cut differently from the first try. */
  async timesOf({ id, first, floor }: Sequence, length: number): Promise<Float64Array> {
    const end = first + length;
    // A number belongs to one id at a time, so another id's stamp here is from a channel that has begun anew.
    this.#stamps = this.#stamps.filter(
      ([owner, from, to]) => to > floor && (owner === id || to <= first || from >= end),
    );
    const times = new Float64Array(length);
    for (let event = first; event < end;) {
      const ahead = this.#stamps.filter(([owner, , to]) => owner === id && to > event);
      const [, from, to, time, step] =
        ahead.find(([, start]) => start <= event) ??
        (await this.#stamp(id, event, Math.min(end, ...ahead.map(([, start]) => start))));
      for (; event < Math.min(to, end); event++) times[event - first] = time + (event - from) * step;
    }
    return times;
  }

  async #stamp(id: string, from: number, to: number): Promise<Stamp> {
    const stamp = [id, from, to, Math.max(Date.now(), this.#step * this.#next), this.#step] as const;
    this.#pass(endOf(stamp));
    await this.#declare(JSON.stringify(stamp));
    this.#add(stamp);
    return stamp;
  }

  #add(stamp: Stamp): void {
    this.#stamps.push(stamp);
    this.#pass(endOf(stamp));
  }

  get #next(): number {
    return nextTimes.get(this.#destination) ?? 0;
  }

  #pass(time: number): void {
    nextTimes.set(this.#destination, Math.max(this.#next, time));
  }
}

function endOf([, from, to, time, step]: Stamp): number {
  return time + (to - from) * step;
}
