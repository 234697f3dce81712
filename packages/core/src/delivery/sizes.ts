// The budgets that bound an agent's memory, apart from what its channels are configured to hold.

import type { Batch } from "../events/batch.ts";

const MIB = 1024 * 1024;

/** What a source may have waiting for its channels: more for a durable one, whose sync it shares. */
export const SOURCE_WINDOW_BYTES = { volatile: 2 * MIB, durable: 8 * MIB };

/** What may wait for room in an optional channel before more is dropped. */
export const OPTIONAL_WAITING_BYTES = 16 * MIB;

/** What a durable channel keeps in memory so that a sink which keeps up never reads the disk. */
export const HANDOVER_BYTES = 16 * MIB;

/** What a sink may have written that awaits its sync and commit. */
export const UNCOMMITTED_BYTES = 20 * MIB;

/** So much written is worth a sync of its own, however recent the last one. */
export const SYNC_BYTES = 6 * MIB;

/** Small batches are joined into one write up to this size. */
export const JOIN_BYTES = 256 * 1024;

/** A durable channel writes its ledger at least this often, which bounds what recovery reads. */
export const LEDGER_INTERVAL_BYTES = 32 * MIB;

/** Roughly the memory that a batch takes, so that tiny events and tiny batches count too. */
export function weightOf(batch: Batch): number {
  let weight = 512 + batch.bytes + 16 * batch.length;
  for (const values of batch.headers.values()) {
    weight += typeof values === "string" ? values.length : values.bytes + 8 * batch.length;
  }
  return weight;
}
