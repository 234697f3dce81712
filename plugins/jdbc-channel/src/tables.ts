// Two tables serve all the channels that share a database.
//
// millrace_queues has a row for each: its name, the number by which its events refer to it, the version of this
// format, the agent that holds it, the id of its numbering, and the number that its next event will get.
//
// millrace_events holds each append as one record (see record.ts), cut into parts that any server takes in one packet.
// A record holds the events from first_event up to next_event. An append moves the queue's next_event in the same
// transaction, and only if the queue is still this agent's.

import { randomInt, randomUUID } from "node:crypto";
import { stopComponent } from "@millrace/core";
import {
  execute,
  inTransaction,
  rawSql,
  selectRows,
  selectTexts,
  sql,
  type Connection,
} from "@millrace/sql-connector";

const VERSION = 1;
const PART_BYTES = 1024 * 1024;
const READ_BYTES = 2 * 1024 * 1024;
const READ_PARTS = 256;

export interface Queue {
  readonly name: string;
  readonly number: number;
  readonly id: string;
  readonly first: number;
  readonly next: number;
}

export interface StoredRecord {
  readonly first: number;
  readonly next: number;
  readonly data: Buffer;
}

export async function createTables(connection: Connection): Promise<void> {
  const definitions = {
    millrace_queues: `name VARCHAR(190) NOT NULL PRIMARY KEY, queue BIGINT NOT NULL UNIQUE, version INTEGER NOT NULL,
      holder VARCHAR(36) NOT NULL, id VARCHAR(36) NOT NULL, next_event BIGINT NOT NULL`,
    millrace_events: `queue BIGINT NOT NULL, next_event BIGINT NOT NULL, part INTEGER NOT NULL, first_event BIGINT NOT NULL,
      size INTEGER NOT NULL, data ${connection.typeName("binary")} NOT NULL, PRIMARY KEY (queue, next_event, part)`,
  };
  for (const [name, columns] of Object.entries(definitions)) {
    if (!(await connection.findTable(name)))
      await execute(connection, rawSql(`CREATE TABLE IF NOT EXISTS ${name} (${columns})`));
    if ((await connection.findTable(name))?.cannotRollBack)
      throw stopComponent(`the table ${name} has no transactions; change its engine to InnoDB`);
  }
}

/** Finds or makes a queue. */
export async function claimQueue(
  connection: Connection,
  name: string,
  holder: string,
  mayTakeOver: boolean,
): Promise<Queue> {
  const find = async () =>
    (
      await selectTexts(
        connection,
        sql`SELECT queue, version, holder, id, next_event FROM millrace_queues WHERE name = ${name}`,
      )
    )[0];
  const [, version, lastHolder] = (await find()) ?? [];
  if (version === undefined) {
    await execute(
      connection,
      sql`INSERT INTO millrace_queues VALUES (${name}, ${randomInt(2 ** 47)}, ${VERSION}, ${holder}, ${randomUUID()}, 0)`,
    );
  } else if (Number(version) > VERSION) {
    throw stopComponent(`the queue ${name} was written by a later release of Millrace`);
  } else if (lastHolder !== holder) {
    if (!mayTakeOver)
      throw stopComponent(
        `the queue ${name} belongs to an agent with another state directory; give this channel its own queue, or set takeOver = true if that agent is gone`,
      );
    // With a new id, a ledger from an earlier time with this queue is not believed.
    await execute(
      connection,
      sql`UPDATE millrace_queues SET holder = ${holder}, id = ${randomUUID()} WHERE name = ${name}`,
    );
  }
  // The update waits for an append that a killed agent left in the middle of its commit.
  await execute(connection, sql`UPDATE millrace_queues SET version = version WHERE name = ${name}`);
  const [number, , , id, next] = (await find())!;
  const oldest = sql`SELECT first_event FROM millrace_events WHERE queue = ${Number(number)} ORDER BY next_event`;
  const [[first] = [next]] = await selectTexts(connection, connection.limit(oldest, 1));
  return { name, number: Number(number), id: id!, first: Number(first), next: Number(next) };
}

/** A repeat, after a commit that got no answer, replaces what that may have stored. */
export function insertRecord(
  connection: Connection,
  queue: Queue,
  { first, next, data }: StoredRecord,
  isRepeat: boolean,
): Promise<void> {
  return inTransaction(connection, async () => {
    const move = sql`UPDATE millrace_queues SET next_event = ${next} WHERE name = ${queue.name} AND id = ${queue.id}`;
    if ((await execute(connection, move)) !== 1)
      throw new Error(`the queue ${queue.name} was removed, or taken over by another agent`);
    if (isRepeat)
      await execute(
        connection,
        sql`DELETE FROM millrace_events WHERE queue = ${queue.number} AND next_event > ${first}`,
      );
    for (let part = 0; part * PART_BYTES < data.length; part++) {
      const bytes = data.subarray(part * PART_BYTES, (part + 1) * PART_BYTES);
      await execute(
        connection,
        sql`INSERT INTO millrace_events VALUES (${queue.number}, ${next}, ${part}, ${first}, ${bytes.length}, ${bytes})`,
      );
    }
  });
}

/** The first few records that end after `from` and by `to`. */
export async function selectRecords(
  connection: Connection,
  queue: Queue,
  from: number,
  to: number,
): Promise<StoredRecord[]> {
  const upTo = (last: number) =>
    sql`FROM millrace_events WHERE queue = ${queue.number} AND next_event > ${from} AND next_event <= ${last} ORDER BY next_event, part`;
  let [last, bytes] = [from, 0];
  for (const [next, size] of await selectTexts(
    connection,
    connection.limit(sql`SELECT next_event, size ${upTo(to)}`, READ_PARTS),
  )) {
    if (bytes < READ_BYTES) last = Number(next);
    bytes += Number(size);
  }
  const records: { first: number; next: number; parts: Buffer[] }[] = [];
  for (const [first, next, data] of await selectRows(
    connection,
    sql`SELECT first_event, next_event, data ${upTo(last)}`,
  )) {
    if (records.at(-1)?.next !== Number(next))
      records.push({ first: Number(first), next: Number(next), parts: [] });
    records.at(-1)!.parts.push(data as Buffer);
  }
  return records.map(({ parts, ...range }) => ({ ...range, data: Buffer.concat(parts) }));
}

export async function deleteRecords(connection: Connection, queue: Queue, before: number): Promise<void> {
  await execute(
    connection,
    sql`DELETE FROM millrace_events WHERE queue = ${queue.number} AND next_event <= ${before}`,
  );
}
