import type { Place } from "../client/calls.ts";
import { sizeAtMost, type Selection } from "../records/encode.ts";

/** Records on their way to one partition. */
export interface Piece<Owner> extends Selection {
  readonly owner: Owner;
}

export interface Load<Owner> {
  readonly pieces: readonly Piece<Owner>[];
  readonly count: number;
  readonly size: number;
}

/** What waits for one partition, in order. It has one batch in flight at a time, so a retry overtakes nothing. */
export class Lane<Owner> implements Place {
  readonly topic: string;
  readonly partition: number;
  /** Lowered in the search for a record that the broker refuses. */
  mostRecords = Infinity;
  /** When its batches began to fail. */
  failingSince: number | undefined;
  isBusy = false;
  #waiting: Piece<Owner>[] = [];

  constructor({ topic, partition }: Place) {
    this.topic = topic;
    this.partition = partition;
  }

  get isEmpty(): boolean {
    return this.#waiting.length === 0;
  }

  add(piece: Piece<Owner>): void {
    this.#waiting.push(piece);
  }

  /** The oldest records, up to `mostBytes` but at least one. */
  take(mostBytes: number): Load<Owner> {
    const pieces: Piece<Owner>[] = [];
    let [count, size, whole] = [0, 0, 0];
    for (const piece of this.#waiting) {
      const { records, rows } = piece;
      let taken = 0;
      for (; taken < rows.length && count < this.mostRecords; taken++, count++) {
        const grown = size + sizeAtMost(records, rows[taken]!);
        if (grown > mostBytes && count > 0) break;
        size = grown;
      }
      if (taken > 0) pieces.push({ ...piece, rows: rows.subarray(0, taken) });
      if (taken < rows.length) {
        this.#waiting[whole] = { ...piece, rows: rows.subarray(taken) };
        break;
      }
      whole++;
    }
    this.#waiting.splice(0, whole);
    return { pieces, count, size };
  }

  putBack({ pieces }: Load<Owner>): void {
    this.#waiting = [...pieces, ...this.#waiting];
  }
}
