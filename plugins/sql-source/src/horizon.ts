// Values are handed out before their rows are committed, so a row may appear below one that is already there. A value
// is therefore read only once every transaction that was writing when it was first seen has ended. A time must also
// lie before the start of every open transaction, which is the time that such a transaction may yet write.

import type { Logger } from "@millrace/core";
import type { Moment, OpenTransaction } from "@millrace/sql-connector";
import type { Rows } from "./rows.ts";

const WARNING_MS = 60_000;
const [DATE_LENGTH, SECOND_LENGTH] = ["YYYY-MM-DD".length, "YYYY-MM-DD HH:MM:SS".length];

export class Horizon {
  readonly #rows: Rows;
  readonly #log: Logger;
  readonly #warned = new Set<string>();
  /** The greatest value at some moment, and the writers of that moment. */
  #candidate: { readonly value: string; readonly writers: readonly string[] } | undefined;
  #heldSince: number | undefined;

  constructor(rows: Rows, log: Logger) {
    this.#rows = rows;
    this.#log = log;
  }

  /** A value above `last` below which no row can still appear, if there is one. */
  async advance(last: string | undefined): Promise<string | undefined> {
    const rows = this.#rows;
    let value = this.#candidate?.value ?? (await rows.greatest(last));
    if (value === undefined) return (this.#heldSince = undefined);
    const { now, transactions } = await rows.connection.activity(rows.table);
    if (!transactions)
      this.#warnOnce("this user cannot list open transactions, so a row that commits late may be missed");
    const open = transactions ?? [];
    const writers =
      this.#candidate?.writers ?? open.filter(({ hasWritten }) => hasWritten).map(({ id }) => id);
    const isHeld = open.some(({ id }) => writers.includes(id));
    this.#candidate = isHeld ? { value, writers } : undefined;
    if (isHeld) return this.#hold("a transaction that was writing has not ended");
    if (rows.isTimed) {
      const before = this.#earliest(now, open);
      if (value >= before) value = await rows.greatest(last, before);
      if (value === undefined)
        return rows.check.type === "date"
          ? undefined
          : this.#hold(
              "their times are after the start of an open transaction, or ahead of the database's clock",
            );
    }
    this.#heldSince = undefined;
    return value;
  }

  /** In the column's own zone, and cut to its precision. */
  #earliest(now: Moment, open: readonly OpenTransaction[]): string {
    const { type, scale = 0 } = this.#rows.check;
    const length = type === "date" ? DATE_LENGTH : SECOND_LENGTH + (scale > 0 ? 1 + scale : 0);
    if (open.some(({ started, hasWritten }) => !started && !hasWritten))
      this.#warnOnce(
        "this user may not see when other transactions began, so a row that one writes later may be missed",
      );
    const moments = [now, ...open.flatMap(({ started }) => started ?? [])];
    return moments
      .map(({ utc, local }) => (type === "timestamptz" ? utc : local).slice(0, length))
      .sort()[0]!;
  }

  #hold(reason: string): undefined {
    this.#heldSince ??= Date.now();
    if (Date.now() - this.#heldSince > WARNING_MS) {
      this.#log.warn(`new rows are held back, since ${reason}`);
      this.#heldSince = Date.now();
    }
    return undefined;
  }

  #warnOnce(message: string): void {
    if (!this.#warned.has(message)) this.#log.warn(message);
    this.#warned.add(message);
  }
}
