import {
  configure,
  createContext,
  StoredChannel,
  type Batch,
  type Context,
  type Logger,
  type Registry,
} from "@millrace/core";
import type { FlumePlace, OwnPlace } from "./channel-places.ts";

/** What the `channel` commands need of a channel, whoever wrote it. */
export interface ChannelView {
  readonly summary: {
    readonly format: "file" | "memory" | "flume";
    readonly directories: readonly string[];
    readonly pendingEvents: number;
    readonly [detail: string]: string | number | null | readonly string[];
  };
  /** The pending events, oldest first. */
  batches(): AsyncIterable<Batch>;
  verify(): Promise<{ whole: number; lost: number }>;
}

export async function viewOwn(place: OwnPlace, log: Logger): Promise<ChannelView> {
  const channel = await StoredChannel.read({ ...place, log });
  const { ledgerDirectory, pending, stored, sinks } = channel;
  const [only, other] = place.ledgerDirectories;
  const suspect = ledgerDirectory ?? (other ? undefined : only);
  if (suspect && (await StoredChannel.isLedgerDamaged(suspect)))
    log.error(`the ledger in ${suspect} is damaged; some events may be delivered again`);
  if (!ledgerDirectory && pending.size > 0)
    log.warn("its ledger was not found, so delivered events count as pending; give its checkpointDir too");
  return {
    summary: {
      format: place.isVolatile ? "memory" : "file",
      directories: place.directories,
      ledger: ledgerDirectory ?? null,
      pendingEvents: pending.size,
      storedEvents: stored.next - stored.first,
      storedBytes: stored.bytes,
      sinks,
    },
    async *batches() {
      for await (const { batch } of channel.entries()) yield batch;
    },
    verify: () => channel.verify(),
  };
}

/** The file channel's plugin reads Flume's files, as it would for an agent. */
export async function viewFlume(place: FlumePlace, registry: Registry, log: Logger): Promise<ChannelView> {
  const { dataDirs, checkpointDir, backupCheckpointDir } = place;
  const keys = {
    dataDirs: dataDirs.join(),
    checkpointDir,
    ...(backupCheckpointDir && { backupCheckpointDir }),
  };
  let lost = 0;
  const count: Context["count"] = (counter, amount = 1) =>
    void (lost += counter === "EventLostCount" ? amount : 0);
  const component = await configure(registry, "channel", { ...keys, type: "file" });
  const store = component.create(
    createContext({ name: "", stateDirectory: dataDirs[0]!, log, count, registry }),
  );
  const inheritance = store.durable ? await store.findInheritance?.() : undefined;
  if (!inheritance) throw new Error(`the file channel cannot read Flume's files in ${dataDirs.join(", ")}`);
  const events = await inheritance.survey(new AbortController().signal);
  return {
    summary: {
      format: "flume",
      directories: dataDirs,
      pendingEvents: events.length,
      readFrom: events.description,
    },
    batches: () => events.batches(),
    async verify() {
      let whole = 0;
      for await (const { length } of events.batches()) whole += length;
      return { whole, lost };
    },
  };
}
