// Writes a file channel in Flume's format, and keeps a model of what is pending in it.
// tests/services/flume-backlog.test.ts holds the reader to the real Flume.

import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";

const [PUT, TAKE, ROLLBACK, COMMIT] = [1, 2, 3, 4];

const varint = (value) => (value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...varint(value >>> 7)]);
const delimited = (...parts) =>
  Buffer.concat([Buffer.from(varint(parts.reduce((sum, { length }) => sum + length, 0))), ...parts]);
const nested = (field, ...parts) => Buffer.concat([Buffer.of((field << 3) | 2), delimited(...parts)]);

function fixed(field, bytes, value) {
  const data = Buffer.alloc(1 + bytes, 0);
  data[0] = (field << 3) | (bytes === 4 ? 5 : 1);
  data.writeUIntLE(value, 1, Math.min(bytes, 6));
  return data;
}

function slots(values) {
  const data = Buffer.alloc(8 * values.length);
  values.forEach((value, index) => data.writeBigInt64BE(BigInt(value), 8 * index));
  return data;
}

const slotOf = ({ log, offset }) => log.id * 2 ** 32 + offset;

export class FlumeWriter {
  logs = [];
  /** Committed, and in no take that is open or committed. */
  queue = [];
  #active;
  #root;
  #order = 1_700_000_000_000;
  #open = new Set();
  #head = 0;
  #checkpoint = {};
  #maxFileSize;

  constructor(root, { directories = 1, maxFileSize = 2 ** 30 } = {}) {
    this.#root = root;
    this.#maxFileSize = maxFileSize;
    this.dataDirs = Array.from({ length: directories }, (_, index) => join(root, `data${index || ""}`));
    this.#active = this.dataDirs.map((directory) => this.#roll(directory));
    this.checkpoint();
  }

  /** The events that a reader must deliver. */
  get pending() {
    const taken = [...this.#open].flatMap(({ type, entries }) => (type === TAKE ? entries : []));
    return [...taken, ...this.queue].map(({ event }) => event);
  }

  begin(kind) {
    const transaction = { id: ++this.#order, type: kind === "put" ? PUT : TAKE, entries: [] };
    this.#open.add(transaction);
    return transaction;
  }

  put(transaction, event) {
    const body = Buffer.from(event.body);
    const headers = Object.entries(event.headers ?? {}).map(([name, value]) =>
      nested(1, nested(1, Buffer.from(name)), nested(2, Buffer.from(value))),
    );
    const place = this.#write(
      transaction,
      PUT,
      nested(1, ...headers, nested(2, body)),
      fixed(2, 8, crc32(body)),
    );
    transaction.entries.push({ ...place, event });
  }

  take(transaction) {
    const entry = this.queue.shift();
    if (!entry) return;
    this.#head++;
    this.#write(transaction, TAKE, fixed(1, 4, entry.log.id), fixed(2, 4, entry.offset));
    transaction.entries.push(entry);
  }

  commit(transaction) {
    this.#open.delete(transaction);
    if (transaction.type === PUT) this.queue.push(...transaction.entries);
    return this.#write(transaction, COMMIT, fixed(1, 4, transaction.type));
  }

  rollback(transaction) {
    this.#open.delete(transaction);
    if (transaction.type === TAKE) this.queue.unshift(...transaction.entries);
    this.#write(transaction, ROLLBACK);
  }

  /** Puts and commits. Returns where the commit lies. */
  add(events) {
    const transaction = this.begin("put");
    for (const event of events) this.put(transaction, event);
    return this.commit(transaction);
  }

  checkpoint() {
    const order = ++this.#order;
    const capacity = this.queue.length + 3;
    const head = this.#head % capacity;
    const ring = Array.from({ length: 1029 + capacity }, (_, index) => [3, order][index] ?? 0);
    this.queue.forEach((entry, index) => (ring[1029 + ((head + index) % capacity)] = slotOf(entry)));
    const inFlight = (kind) => {
      const own = [...this.#open].filter(({ type }) => type === kind);
      const data = slots([
        ...own.flatMap(({ id, entries }) => [id, entries.length, ...entries.map(slotOf).reverse()]),
        0,
        0,
      ]);
      return Buffer.concat([createHash("md5").update(data).digest(), data]);
    };
    this.#checkpoint = {
      checkpoint: slots(ring),
      "checkpoint.meta": delimited(
        fixed(1, 4, 3),
        fixed(2, 8, order),
        fixed(3, 4, this.queue.length),
        fixed(4, 4, head),
      ),
      inflightputs: inFlight(PUT),
      inflighttakes: inFlight(TAKE),
    };
    for (const log of this.#active) log.mark = [log.size, order];
  }

  /** Writes the files as a kill would leave them now. `change` may alter each log's bytes. */
  save(change = (data, _log) => data) {
    for (const directory of [join(this.#root, "checkpoint"), ...this.dataDirs])
      mkdirSync(directory, { recursive: true });
    for (const [name, data] of Object.entries(this.#checkpoint))
      writeFileSync(join(this.#root, "checkpoint", name), data);
    for (const log of this.logs) {
      const { id, path, parts, mark } = log;
      writeFileSync(path, change(Buffer.concat([...parts, Buffer.alloc(100, 0x80)]), log));
      writeFileSync(
        path + ".meta",
        delimited(fixed(1, 4, 3), fixed(2, 4, id), fixed(3, 8, mark[0]), fixed(4, 8, mark[1])),
      );
    }
  }

  #roll(directory) {
    const id = this.logs.length + 1;
    this.logs.push({ id, path: join(directory, `log-${id}`), parts: [], size: 0, mark: [0, 0] });
    return this.logs.at(-1);
  }

  #write({ id }, type, ...payload) {
    const index = id % this.dataDirs.length;
    if (this.#active[index].size > this.#maxFileSize) this.#active[index] = this.#roll(this.dataDirs[index]);
    const log = this.#active[index];
    const header = delimited(fixed(1, 4, type), fixed(2, 8, id), fixed(3, 8, ++this.#order));
    const record = Buffer.concat([Buffer.of(0x7f, 0, 0, 0, 0), header, delimited(...payload), Buffer.of(0)]);
    record.writeInt32BE(record.length - 5, 1);
    log.parts.push(record);
    const offset = log.size;
    log.size += record.length;
    return { log, offset };
  }
}
