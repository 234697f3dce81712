import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  Batch,
  stopComponent,
  untilAborted,
  type Source,
  type SourceContext,
  type Stream,
  type Streams,
} from "@millrace/core";
import { connect, type Connection, type RowBlock } from "@millrace/sql-connector";
import { bodiesOf } from "./bodies.ts";
import type { Config } from "./config.ts";
import { Horizon } from "./horizon.ts";
import { Rows, startOf } from "./rows.ts";
import { MOST_TIES, Ties } from "./ties.ts";

/** How long a query that is under way gets to finish at a stop. */
const STOP_GRACE_MS = 2000;
const NO_ENDS = new Float64Array(0);

/** The saved position. */
type Mark = {
  /** The table and check column that it is of. */
  readonly of?: string;
  /** The last value read. */
  readonly last?: string | undefined;
  /** Digests of the rows of that value, if more of them may come. */
  readonly ties?: readonly string[] | null;
  /** For a unique integer: an event's position is its value less this, and so the same when it is read again. */
  readonly base?: string | undefined;
};

export class SqlSource implements Source {
  readonly backoff: { stepMs: number; maxMs: number };
  readonly #config: Config;
  readonly #context: SourceContext;
  #streams!: Streams<Mark, null>;
  #stream!: Stream<Mark>;
  #mark: Mark = {};
  #connection: Connection | undefined;
  #reading: { readonly rows: Rows; readonly horizon: Horizon } | undefined;
  /** Rows up to this value may be read. */
  #bound: string | undefined;
  #stopTimer: NodeJS.Timeout | undefined;

  constructor(config: Config, context: SourceContext) {
    this.#config = config;
    this.#context = context;
    this.backoff = { stepMs: config.pollInterval, maxMs: config.pollInterval };
  }

  async open(): Promise<void> {
    this.#streams = await this.#context.openStreams<Mark, null>();
    const [saved] = this.#streams;
    this.#mark = saved?.checkpoint.mark ?? {};
    if (saved && this.#mark.base !== undefined) {
      this.#stream = saved;
      return;
    }
    // Positions that only count rows could fall on other rows now, which a channel would drop as repeats.
    saved?.interrupt();
    saved?.end();
    this.#stream = this.#streams.create({ position: 0, mark: this.#mark });
  }

  start(): void {
    const { "status.file.path": folder, "status.file.name": name, startAfter } = this.#config;
    if (this.#mark.of === undefined && name && startAfter === undefined && existsSync(join(folder, name)))
      throw stopComponent(
        `${join(folder, name)} shows that rows were read before; set startAfter to the last value read, or to 0 for all rows`,
      );
    this.#context.signal.addEventListener("abort", () => {
      this.#stopTimer = setTimeout(() => void this.#connection?.close(), STOP_GRACE_MS).unref();
    });
  }

  async poll(): Promise<boolean> {
    if (!this.#connection?.isOpen) this.#reading = await this.#connect();
    const { rows, horizon } = this.#reading!;
    const { last, ties } = this.#mark;
    const bound = (this.#bound ??= await horizon.advance(last));
    const upper =
      bound === undefined ? ties && last : ((await rows.nth(last, this.#config.maxRows, bound)) ?? bound);
    if (!upper || this.#context.signal.aborted) return false;
    const isById =
      rows.isUnique && !rows.isTimed && (rows.check.type !== "decimal" || rows.check.scale === 0);
    const count = await (isById ? this.#readById(rows, upper) : this.#readWithTies(rows, upper));
    if (upper === bound) this.#bound = undefined;
    return count > 0 || bound !== undefined;
  }

  async close(): Promise<void> {
    clearTimeout(this.#stopTimer);
    await this.#connection?.close();
  }

  async #connect() {
    const { url, user, password } = this.#config;
    const { log } = this.#context;
    const rows = await Rows.find(
      (this.#connection = await connect(this.#context, { url, user, password })),
      this.#config,
    );
    const of = `${rows.table?.name ?? "query"}.${rows.check.name}`;
    if (this.#mark.of !== of) {
      if (this.#mark.of)
        log.warn(`the saved position is of ${this.#mark.of}, so ${of} is read from the start`);
      await this.#restart({ of, last: startOf(this.#config) });
      if (!rows.isUnique && (await rows.hasNulls(this.#mark.last)))
        log.warn(`rows whose ${rows.check.name} is NULL are never read`);
    }
    return { rows, horizon: new Horizon(rows, log) };
  }

  async #readById(rows: Rows, upper: string): Promise<number> {
    let count = 0;
    for await (const block of rows.connection.run(rows.select(this.#mark.last, false, upper))) {
      const ids = Array.from({ length: block.rows }, (_, row) =>
        BigInt(block.cells.text(row * block.columns.length)!),
      );
      for (let row = 0; row < ids.length;) {
        const fits = (id: bigint) =>
          this.#mark.base !== undefined && Number.isSafeInteger(Number(id - BigInt(this.#mark.base)));
        if (!fits(ids[row]!))
          await this.#restart({ ...this.#mark, ties: null, base: String(ids[row]! - 1n) });
        const base = BigInt(this.#mark.base!);
        const run = [];
        for (const allFit = fits(ids.at(-1)!); row < ids.length && (allFit || fits(ids[row]!)); row++)
          run.push(row);
        const ends = Float64Array.from(run, (each) => Number(ids[each]! - base));
        await this.#emit(block, run, ends, { ...this.#mark, last: String(ids[row - 1]) });
      }
      count += block.rows;
    }
    return count;
  }

  /** The mark moves only once the whole result is emitted. */
  async #readWithTies(rows: Rows, upper: string): Promise<number> {
    if (this.#mark.base !== undefined) await this.#restart({ ...this.#mark, base: undefined });
    const { last, ties: known } = this.#mark;
    const ties = new Ties(last, known ?? []);
    let count = 0;
    for await (const block of rows.connection.run(rows.select(last, Boolean(known), upper))) {
      const fresh = block.rows > 0 ? ties.newRows(block) : [];
      const { position } = this.#stream;
      if (fresh.length > 0)
        await this.#emit(
          block,
          fresh,
          Float64Array.from(fresh, (_, at) => position + at + 1),
          this.#mark,
        );
      count += fresh.length;
    }
    if (count === 0 && upper === last) return 0;
    if (!ties.digests && !rows.isTimed)
      this.#context.log.warn(
        `over ${MOST_TIES} rows have one ${rows.check.name}; any that gets that value later will be missed`,
      );
    this.#mark = { ...this.#mark, last: upper, ties: ties.digests };
    await this.#stream.emit(Batch.from([]), NO_ENDS, { position: this.#stream.position, mark: this.#mark });
    return count;
  }

  async #emit(block: RowBlock, rows: readonly number[], ends: Float64Array, mark: Mark): Promise<void> {
    await this.#context.ready();
    this.#mark = mark;
    await this.#stream.emit(new Batch(bodiesOf(block, rows, this.#config)), ends, {
      position: ends.at(-1)!,
      mark,
    });
  }

  /** Goes on in a new stream, once all that the present one emitted is safe. */
  async #restart(mark: Mark): Promise<void> {
    const { signal } = this.#context;
    await untilAborted(this.#stream.settled(), signal);
    this.#stream.end();
    this.#stream = this.#streams.create({ position: 0, mark: (this.#mark = mark) });
  }
}
