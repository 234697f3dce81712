// A channel's state directory lists the local places in which it has kept events. When its type or its
// directories change, that list is how the events in the old place are found and brought along.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { makeDirectory, replaceFile, unlessMissing } from "@millrace/segment-log";
import type { DurableStore } from "../plugin/channel.ts";
import type { Logger } from "../plugin/context.ts";
import { Monitor } from "../runtime/monitor.ts";
import { Condition, untilAborted, unwatched } from "../util/async.ts";
import { BatchLog } from "./batch-log.ts";
import type { Channel } from "./channel.ts";
import { Ledger } from "./ledger.ts";
import { openChannel } from "./open-channel.ts";
import { RangeSet } from "./range-set.ts";

/** A batch log and its ledger. */
export interface Place {
  readonly directories: readonly string[];
  readonly ledgerDirectory: string;
}

/** Where a volatile channel keeps its ledger, and the events that it holds at a clean stop. */
export function savedEventsPlace(stateDirectory: string): Place {
  const directory = join(stateDirectory, "saved");
  return { directories: [directory], ledgerDirectory: directory };
}

export async function readPlaces(stateDirectory: string): Promise<Place[]> {
  return JSON.parse(
    (await unlessMissing(readFile(join(stateDirectory, "places.json"), "utf8"))) ?? "[]",
  ) as Place[];
}

/** Puts the present place on the list, and returns the former ones. One that shares a directory with it is itself. */
export async function recordPlace(
  stateDirectory: string,
  present: Place | undefined,
  emptied: readonly Place[] = [],
): Promise<Place[]> {
  const listed = await readPlaces(stateDirectory);
  const known = [...emptied, ...(present ? [present] : [])].flatMap(({ directories }) => directories);
  const former = listed.filter(
    ({ directories }) => !directories.some((directory) => known.includes(directory)),
  );
  const text = JSON.stringify(present ? [...former, present] : former);
  if (text !== JSON.stringify(listed)) {
    await makeDirectory(stateDirectory);
    await replaceFile(join(stateDirectory, "places.json"), text);
  }
  return former;
}

/** How many undelivered events lie in a place. It changes nothing. */
export async function backlogAt({ directories, ledgerDirectory }: Place, log: Logger): Promise<number> {
  const { id, first, next } = await new BatchLog({ directories, readOnly: true, log }).open();
  const ledger = await Ledger.peek(ledgerDirectory);
  if (ledger?.storeId !== id) return next - first;
  const outstanding = new RangeSet([...ledger.outstanding, [ledger.tail, next]]);
  outstanding.remove(next, Infinity);
  return outstanding.size;
}

/** Gives a former place its own copy of the ledger, which is about to serve another store. */
export async function partLedger({ directories, ledgerDirectory }: Place, log: Logger): Promise<void> {
  const { id } = await new BatchLog({ directories, readOnly: true, log }).open();
  const record = await Ledger.peek(ledgerDirectory);
  if (record?.storeId !== id) return;
  const records = new Map([
    [directories[0]!, record],
    [ledgerDirectory, { ...record, storeId: "", outstanding: [] }],
  ]);
  for (const [directory, content] of records) {
    const ledger = await Ledger.open(directory);
    await ledger.write(content).finally(() => ledger.close());
  }
}

/**
 * Puts the events of a former place into a channel, oldest first, and calls `onPut` once the last is in. Resolves
 * once they are all safe there and gone from that place. `present` is where the channel now keeps its own.
 */
export async function bringAlong(
  place: Place,
  present: Place | undefined,
  target: Channel,
  log: Logger,
  signal: AbortSignal,
  onPut: () => void,
): Promise<void> {
  const ledgerDirectory =
    place.ledgerDirectory === present?.ledgerDirectory ? place.directories[0]! : place.ledgerDirectory;
  const channel = await openPlace({ ...place, ledgerDirectory }, log);
  try {
    if (channel.backlog > 0)
      log.info(`bringing along ${channel.backlog} events from ${place.directories.join(", ")}`);
    let committed: Promise<unknown> = Promise.resolve();
    for (let taken; (taken = await channel.take());) {
      const { lease, batch } = taken;
      const ends = Float64Array.from({ length: batch.length }, (_, row) => lease.from + row + 1);
      const { accepted, safe } = target.put(
        batch.withOrigin({ stream: `former-log/${channel.storeId}`, from: lease.from, to: lease.to, ends }),
      );
      committed = unwatched(Promise.all([committed, safe.then(() => channel.commit([lease]))]));
      await untilAborted(accepted, signal);
    }
    onPut();
    await untilAborted(committed, signal);
  } finally {
    await channel.close();
  }
}

function openPlace({ directories, ledgerDirectory }: Place, log: Logger): Promise<Channel> {
  const limits = { events: Infinity, bytes: Infinity, keepAliveMs: 0 };
  const store: DurableStore = Object.assign(new BatchLog({ directories, log }), {
    durable: true as const,
    limits,
  });
  const monitor = new Monitor("channel", "", "", (level, _, message) => log[level](message));
  return openChannel(store, ledgerDirectory, { monitor, changed: new Condition() }, new Set());
}
