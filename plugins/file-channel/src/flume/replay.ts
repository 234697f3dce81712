import { setImmediate as nextTurn } from "node:timers/promises";
import type { Checkpoint } from "./checkpoint.ts";
import {
  COMMIT,
  LogReader,
  PUT,
  ROLLBACK,
  TAKE,
  type LogFile,
  type LogRecord,
  type Pointer,
} from "./log-file.ts";

const RECORDS_PER_TURN = 20_000;

export interface Commit {
  /** `PUT` or `TAKE`. */
  readonly type: number;
  readonly pointers: readonly Pointer[];
}

export interface ReplayOptions {
  readonly signal: AbortSignal;
  readonly onDamage?: (log: LogFile, offset: number, bytes: number) => void;
}

interface Cursor {
  readonly log: LogFile;
  /** Only while the log has its turn, so that many logs cost no more memory than few. */
  reader?: LogReader;
  record: LogRecord;
}

interface Open {
  readonly type: number;
  readonly pointers: Pointer[];
  /** Its commit may have been in a damaged stretch. */
  isInDoubt?: boolean;
}

/** The transactions that were committed after a checkpoint, or without one all that the logs hold, in order. */
export async function* replay(
  logs: readonly LogFile[],
  checkpoint: Checkpoint | undefined,
  { signal, onDamage }: ReplayOptions,
): AsyncGenerator<Commit> {
  const since = checkpoint?.order ?? -Infinity;
  const open = new Map<number, Open>();
  for (const [id, pointers] of checkpoint?.puts ?? []) open.set(id, { type: PUT, pointers: [...pointers] });
  for (const [id, pointers] of checkpoint?.takes ?? []) open.set(id, { type: TAKE, pointers: [...pointers] });

  /** What no whole record follows is fill, or a record that Flume was writing when it died. */
  function recordFrom(reader: LogReader, offset: number): LogRecord | undefined {
    const record = reader.recordAt(offset);
    const found = record ? undefined : reader.findRecord(offset + 1);
    if (found === undefined) return record;
    onDamage?.(reader.log, offset, found - offset);
    for (const transaction of open.values()) transaction.isInDoubt = true;
    return reader.recordAt(found);
  }

  // By falling write order of the record that each has come to.
  const cursors: Cursor[] = [];
  const queueUp = (cursor: Cursor) =>
    cursors.splice(cursors.findLastIndex(({ record }) => record.order > cursor.record.order) + 1, 0, cursor);
  for (const log of logs) {
    const start = log.marks.find(({ order }) => order <= since)?.position ?? 0;
    const record = recordFrom(new LogReader(log), Math.max(0, start));
    if (record) queueUp({ log, record });
  }

  for (let cursor, count = 1; (cursor = cursors.pop()); count++) {
    const { type, transaction, order, subject, end } = cursor.record;
    if (order > since) {
      const pointers = open.get(transaction)?.pointers;
      if (type === COMMIT || type === ROLLBACK) open.delete(transaction);
      else if (pointers) pointers.push(subject);
      else if (type === PUT || type === TAKE) open.set(transaction, { type, pointers: [subject] });
      if (type === COMMIT && pointers) yield { type: subject, pointers };
    }
    const record = recordFrom((cursor.reader ??= new LogReader(cursor.log)), end);
    if (record) queueUp(Object.assign(cursor, { record }));
    if (count % RECORDS_PER_TURN === 0) await nextTurn(undefined, { signal });
  }
  // A put that may have been acknowledged is delivered, at the risk that its source sent it again.
  for (const transaction of open.values())
    if (transaction.isInDoubt && transaction.type === PUT) yield transaction;
}
