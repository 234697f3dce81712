import type { Batch } from "../events/batch.ts";
import type { Sequence } from "../plugin/sink.ts";

/** No source's streams start like this, since a name holds no blank. */
const PREFIX = " ";
const KEPT_MS = 24 * 3600_000;
const MOST_KEPT = 10_000;

export function remoteStreamOf({ id }: Sequence): string {
  return PREFIX + id;
}

export function isRemote(stream: string): boolean {
  return stream.startsWith(PREFIX);
}

export function withSequence(batch: Batch, sequence: Sequence): Batch {
  const { first } = sequence;
  const ends = new Float64Array(batch.length);
  for (let row = 0; row < ends.length; row++) ends[row] = first + row + 1;
  return batch.withOrigin({ stream: remoteStreamOf(sequence), from: first, to: first + batch.length, ends });
}

/** When a channel last heard from each sender. A sender never says that it is gone, and forgetting one can only repeat. */
export class RemoteStreams {
  /** Least recently heard first. */
  readonly #heardAt = new Map<string, number>();

  constructor(streams: Iterable<string>) {
    for (const stream of streams) if (isRemote(stream)) this.#heardAt.set(stream, performance.now());
  }

  /** Returns the streams that are now to be forgotten. */
  hear(stream: string): string[] {
    const now = performance.now();
    const expired: string[] = [];
    this.#heardAt.delete(stream);
    for (const [oldest, heardAt] of this.#heardAt) {
      if (now - heardAt < KEPT_MS && this.#heardAt.size < MOST_KEPT) break;
      this.#heardAt.delete(oldest);
      expired.push(oldest);
    }
    this.#heardAt.set(stream, now);
    return expired;
  }
}
