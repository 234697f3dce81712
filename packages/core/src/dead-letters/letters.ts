// An agent's dead letters are two batch logs, `rejected` and `unrouted`, with a `Cause` as each batch's note,
// and a state file, `removed`, that lists the events in them that were replayed or purged.

import { join } from "node:path";
import { StateFile } from "@millrace/segment-log";
import { BatchLog, endOf, entriesFrom } from "../delivery/batch-log.ts";
import { RangeSet, type Range } from "../delivery/range-set.ts";
import type { Batch } from "../events/batch.ts";
import type { Logger } from "../plugin/context.ts";

export const SHELVES = ["rejected", "unrouted"] as const;

/** Unrouted events are kept apart because they give way when the store is full, and rejected ones never do. */
export type Shelf = (typeof SHELVES)[number];

/** Where an event was when it could go no further, which is where a replay puts it back. */
export type Stage =
  | { readonly sink: string; readonly channel: string }
  | { readonly channel: string }
  | {
      readonly source: string;
      /** The interceptors that it had passed. */
      readonly passed: readonly string[];
    };

export type Cause = Stage & { readonly reason: string; readonly time: number };

/** Events with one cause, numbered from `first` on their shelf. Numbers are never used again. */
export interface Letters {
  readonly shelf: Shelf;
  readonly first: number;
  readonly batch: Batch;
  readonly cause: Cause;
}

export type Selection = Readonly<Record<Shelf, readonly Range[]>>;

export const NOTHING: Selection = { rejected: [], unrouted: [] };
export const EVERYTHING: Selection = {
  rejected: [[0, Number.MAX_SAFE_INTEGER]],
  unrouted: [[0, Number.MAX_SAFE_INTEGER]],
};

export function deadLetterDirectory(stateDirectory: string): string {
  return join(stateDirectory, "dead-letters");
}

export function parseRemoved(content: Buffer | undefined): Record<Shelf, RangeSet> {
  const { rejected, unrouted } = content ? (JSON.parse(content.toString()) as Selection) : NOTHING;
  return { rejected: new RangeSet(rejected), unrouted: new RangeSet(unrouted) };
}

/** The letters of one shelf that are selected and not removed, oldest first. */
export async function* lettersOn(
  shelf: Shelf,
  log: Pick<BatchLog, "read">,
  removed: RangeSet,
  selection: Selection,
): AsyncGenerator<Letters> {
  for (const [from, to] of selection[shelf]) {
    for await (const entry of entriesFrom(log, from)) {
      if (entry.first >= to) break;
      for (const [first, end] of removed.gaps(Math.max(from, entry.first), Math.min(to, endOf(entry)))) {
        const batch = entry.batch.slice(first - entry.first, end - entry.first);
        yield { shelf, first, batch, cause: JSON.parse(entry.note!) as Cause };
      }
    }
  }
}

/** Reads an agent's dead letters and changes nothing, so the agent may be running. */
export async function* readDeadLetters(
  stateDirectory: string,
  log: Logger,
  selection = EVERYTHING,
): AsyncGenerator<Letters> {
  const directory = deadLetterDirectory(stateDirectory);
  const removed = parseRemoved((await StateFile.read(join(directory, "removed"))).content);
  for (const shelf of SHELVES) {
    const batches = new BatchLog({ directories: [join(directory, shelf)], readOnly: true, log });
    await batches.open();
    yield* lettersOn(shelf, batches, removed[shelf], selection);
  }
}
