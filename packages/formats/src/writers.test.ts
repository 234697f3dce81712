import { setImmediate as turn } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import { Batch, Column, configure, Registry } from "@millrace/core";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { MOST_JOBS } from "./compression-queue.ts";
import * as formats from "./index.ts";

const findCodec = async (type) => (await configure(new Registry({}), "codec", { type })).create(undefined);
const gzip = await findCodec("gzip");
const rowsOf = (column) => Array.from({ length: column.length }, (_, row) => column.get(row));
const into = (parts) => (more) => void parts.push(...more);

async function all(blocks, rows) {
  const found = [];
  for await (const block of blocks) found.push(...rows(block));
  return found;
}

/** Each writes a column of values, and reads them back. */
const KINDS = {
  avro: (codec) => ({
    open: (output) =>
      formats.converting(
        formats.avroWriter(output, { schema: '"string"', codec, blockBytes: 64 }),
        (values) => Column.from(rowsOf(values).map((value) => formats.avroString(value.toString("hex")))),
      ),
    read: async (file) =>
      all((await formats.readAvro(file, findCodec)).blocks, (block) =>
        rowsOf(block).map((record) => Buffer.from(String(new formats.ByteCursor(record).bytes()), "hex")),
      ),
  }),
  sequence: (codec, compression) => ({
    open: (output) =>
      formats.converting(
        formats.sequenceFileWriter(output, { keyClass: "K", valueClass: "V", codec, compression }),
        (values) => ({ keys: values, values }),
      ),
    read: async (file) =>
      all((await formats.readSequenceFile(file, findCodec)).blocks, ({ keys, values }) => {
        expect(rowsOf(keys)).toEqual(rowsOf(values));
        return rowsOf(values);
      }),
  }),
};

describe.each([
  ["a plain Avro container", KINDS.avro()],
  ["a compressed Avro container", KINDS.avro(gzip)],
  ["a plain SequenceFile", KINDS.sequence()],
  ["a SequenceFile of compressed blocks", KINDS.sequence(gzip)],
  ["a SequenceFile of compressed values", KINDS.sequence(gzip, "record")],
])("%s", (_, { open, read }) => {
  test("holds at each flush exactly what was written before it", async () => {
    // Some rows are left out, so that the rest lie in their buffer with gaps.
    const column = fc
      .array(fc.tuple(fc.uint8Array({ maxLength: 300, size: "max" }), fc.boolean()), { maxLength: 5 })
      .map((rows) =>
        Column.from(rows.map(([bytes]) => bytes)).select(
          rows.flatMap(([, kept], row) => (kept ? [row] : [])),
        ),
      );
    const property = fc.asyncProperty(fc.array(column, { maxLength: 4 }), async (columns) => {
      const parts = [];
      const writer = open(into(parts));
      const lengths = await Promise.all(columns.map((values) => (void writer.write(values), writer.flush())));
      for (const [index, length] of lengths.entries()) {
        const file = Buffer.concat(parts).subarray(0, length);
        expect(await read([file.subarray(0, 9), file.subarray(9)])).toEqual(
          columns.slice(0, index + 1).flatMap(rowsOf),
        );
      }
    });
    await fc.assert(property, { seed: 7, numRuns: 15 });
  });

  test("is refused if it is cut within its header or a record", async () => {
    const parts = [];
    const writer = open(into(parts));
    const header = await writer.flush();
    await writer.write(Column.from(["one record"]));
    const length = await writer.end();
    // A plain SequenceFile may end in a sync marker.
    for (const cut of Array.from({ length }).keys()) {
      const result = await read([Buffer.concat(parts).subarray(0, cut)]).catch((error) => error.message);
      const mayBeWhole = cut === header || cut === header + 20;
      if (mayBeWhole && result.length === 0) continue;
      expect(result).toMatch("cut short");
    }
  });
});

test("a file cannot have a plugin loaded by naming its path as the codec", async () => {
  const parts = [];
  const codec = { ...gzip, className: "/tmp/codec.js" };
  await formats.sequenceFileWriter(into(parts), { keyClass: "K", valueClass: "V", codec }).end();
  await expect(formats.readSequenceFile(parts, findCodec)).rejects.toThrow("no codec's name");
});

test("an event's key is its timestamp, or else the time now", async () => {
  const parts = [];
  const writer = formats.sequenceFileFormat("Text").open(into(parts));
  const times = ["1709622489045", "-5", "9223372036854775807", "9223372036854775808", "soon", undefined];
  const before = BigInt(Date.now());
  await writer.write(
    Batch.from(times.map((timestamp) => ({ headers: timestamp ? { timestamp } : {}, body: "" }))),
  );
  await writer.end();
  const { blocks } = await formats.readSequenceFile(parts, findCodec);
  const keys = await all(blocks, (block) => rowsOf(block.keys).map((key) => key.readBigInt64BE()));
  const shown = keys.map((key) => (key >= before && key <= Date.now() ? "now" : String(key)));
  expect(shown).toEqual([...times.slice(0, 3), "now", "now", "now"]);
});

describe.each([
  ["plain", undefined],
  ["compressed", gzip],
])("a %s stream", (_, codec) => {
  const plain = { serialize: ({ bodies }) => rowsOf(bodies) };
  const opening = { open: (output) => formats.streamFormat(plain).open(output) };

  test.each([plain, opening])(
    "is whole at each flush, though later writes do not wait",
    async (serializer) => {
      const parts = [];
      const writer = formats.streamFormat(serializer, codec).open(into(parts));
      const texts = ["a\n".repeat(1_500_000), "", "b\n", "c\n".repeat(10)];
      const lengths = await Promise.all(
        texts.map((body) => (void writer.write(Batch.from([{ body }])), writer.flush())),
      );
      expect(await writer.end()).toBe(lengths.at(-1));
      expect(lengths[1]).toBe(lengths[0]);
      lengths.forEach((length, index) => {
        const file = Buffer.concat(parts).subarray(0, length);
        expect(String(codec ? gunzipSync(file) : file) === texts.slice(0, index + 1).join("")).toBe(true);
      });
    },
  );

  test("fails for good once its output has", async () => {
    const writer = formats.streamWriter(() => Promise.reject(new Error("disk full")), codec);
    await writer.write([Buffer.from("a")]);
    await expect(writer.flush()).rejects.toThrow("disk full");
    await expect(writer.end()).rejects.toThrow("disk full");
  });

  test("makes its caller wait for a stalled output, until it is aborted", async () => {
    let calls = 0;
    const writer = formats.streamWriter(() => new Promise(() => calls++), codec);
    let wait;
    for (let written = 0; !wait && written < 8; written++) wait = writer.write([Buffer.alloc(2 ** 20)]);
    await expect.poll(() => calls).toBe(1);
    writer.abort();
    await expect(wait).rejects.toThrow("abandoned");
  });
});

test("blocks come out in order whatever order they are compressed in", async () => {
  const finish = [];
  const codec = { compress: (plain) => new Promise((resolve) => finish.push(() => resolve([plain]))) };
  const parts = [];
  const writer = formats.streamWriter(into(parts), codec);
  const texts = Array.from({ length: MOST_JOBS }, (_, index) => `${index}`);
  const flushes = texts.map((text) => (void writer.write([Buffer.from(text)]), writer.flush()));
  await expect.poll(() => finish.length).toBe(MOST_JOBS);
  for (const done of finish.reverse()) await turn(done());
  await Promise.all(flushes);
  expect(parts.map(String)).toEqual(texts);
});

test("thousands of files that are never flushed hold a bounded amount", async () => {
  const part = Buffer.alloc(50_000);
  let held = 0;
  let most = 0;
  const codec = { compress: async (plain) => ((held -= plain.length), await turn(), []) };
  const writers = Array.from({ length: 3000 }, () => formats.streamWriter(() => {}, codec));
  for (const writer of writers) {
    most = Math.max(most, (held += part.length));
    await writer.write([part]);
  }
  await Promise.all(writers.map((writer) => writer.end()));
  expect(most).toBeLessThan(52 * 2 ** 20);
  expect(held).toBe(0);
});
