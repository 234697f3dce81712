import { randomBytes } from "node:crypto";

export type Epoch = readonly [first: number, id: string];

/**
 * Names a channel's events for a receiver in another agent. Each opening of the channel takes a new id for the
 * events that it will store, and those already there keep theirs. So an id and a number stand for one event only,
 * even if the channel is restored from a backup or a memory channel starts its numbers again.
 */
export class Epochs {
  #epochs: Epoch[];

  /** `next` is the number of the first event of this opening. */
  constructor(saved: readonly Epoch[], next: number) {
    const newId = () => randomBytes(9).toString("base64url");
    this.#epochs = [[-1, newId()], ...saved.filter(([first]) => first < next), [next, newId()]];
  }

  /** The id under which an event goes, and the number at which that id ends. */
  of(event: number): { id: string; end: number } {
    const index = this.#epochs.findLastIndex(([first]) => first <= event);
    return { id: this.#epochs[index]![1], end: this.#epochs[index + 1]?.[0] ?? Infinity };
  }

  /** The epochs of the events from `head` on. The others are forgotten. */
  from(head: number): Epoch[] {
    this.#epochs = this.#epochs.slice(this.#epochs.findLastIndex(([first]) => first <= head));
    return this.#epochs;
  }
}
