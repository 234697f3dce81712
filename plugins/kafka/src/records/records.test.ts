import { Batch, Column } from "@millrace/core";
import { decodeBareEvents, encodeBareEvents } from "@millrace/flume-rpc";
import fc from "fast-check";
import kafkajsDecode from "kafkajs/src/protocol/recordBatch/v0/decoder.js";
import javaHash from "kafkajs/src/producer/partitioners/default/murmur2.js";
import { expect, test } from "vitest";
import { Decoder } from "../client/kafkajs-internals.ts";
import { decimals } from "../consumer/to-events.ts";
import { partitionOfKey } from "../producer/partitioner.ts";
import { batchCodecs } from "./compression.ts";
import { decodeRecords } from "./decode.ts";
import { encodeBatch } from "./encode.ts";

const OPTIONS = { seed: 1, numRuns: 60 };
const NAME = Buffer.from("h");
const codecs = batchCodecs({});
const bytes = fc.uint8Array({ maxLength: 200 }).map((array) => Buffer.from(array));
const nullable = fc.option(bytes, { nil: undefined });
const recordLists = fc.array(
  fc.record(
    { key: nullable, value: nullable, header: nullable, timestamp: fc.integer({ min: 0, max: 2 ** 45 }) },
    { noNullPrototype: true },
  ),
  { minLength: 1, maxLength: 30 },
);

function encode(list, compression = "none") {
  const column = (field) => Column.from(list.map((record) => record[field]));
  const records = {
    keys: column("key"),
    values: column("value"),
    timestamps: Float64Array.from(list, ({ timestamp }) => timestamp),
    headers: [{ name: NAME, values: column("header") }],
  };
  const rows = Uint32Array.from(list.keys());
  const selections = [rows.subarray(0, 3), rows.subarray(3)].map((some) => ({ records, rows: some }));
  return encodeBatch(selections, compression, codecs).then((parts) => Buffer.concat(parts));
}

async function decode(data, from = 0) {
  const { keys, values, headers, timestamps, next } = await decodeRecords(
    { data, aborted: [] },
    from,
    [NAME],
    codecs,
  );
  const list = Array.from(timestamps, (timestamp, row) => ({
    key: keys.get(row),
    value: values.get(row),
    header: headers[0].values.get(row),
    timestamp,
  }));
  return { list, next };
}

test("kafkajs reads the batches that we write", async () => {
  const property = fc.asyncProperty(recordLists, async (list) => {
    const { records } = await kafkajsDecode(new Decoder(await encode(list)));
    expect(
      records.map(({ key, value, timestamp }) => [key ?? undefined, value ?? undefined, Number(timestamp)]),
    ).toEqual(list.map(({ key, value, timestamp }) => [key, value, timestamp]));
  });
  await fc.assert(property, OPTIONS);
});

test("records come back from any offset, and a batch that is cut short is left for the next fetch", async () => {
  const compressions = fc.constantFrom("none", "gzip", "snappy", "lz4");
  const property = fc.asyncProperty(
    recordLists,
    recordLists,
    compressions,
    fc.nat(),
    async (first, second, compression, chance) => {
      const batches = [await encode(first), await encode(second, compression)];
      batches[1].writeBigInt64BE(BigInt(first.length));
      const data = Buffer.concat([...batches, batches[0].subarray(0, chance % batches[0].length)]);
      const from = chance % first.length;
      expect(await decode(data, from)).toEqual({
        list: [...first.slice(from), ...second],
        next: first.length + second.length,
      });
    },
  );
  await fc.assert(property, OPTIONS);
});

test("a changed byte is found", async () => {
  const property = fc.asyncProperty(recordLists, fc.nat(), async (list, chance) => {
    const data = await encode(list);
    data[16 + (chance % (data.length - 16))] ^= 1;
    await expect(decode(data)).rejects.toThrow("the batch at offset 0");
  });
  await fc.assert(property, OPTIONS);
});

test("a key's partition is the one that Java's hash gives", () => {
  const property = fc.property(bytes, fc.integer({ min: 1, max: 1000 }), (key, count) => {
    expect(partitionOfKey(Column.from(["pad", key]), 1, count)).toBe((javaHash(key) & 0x7fffffff) % count);
  });
  fc.assert(property, OPTIONS);
});

test("offsets and times become their digits", () => {
  const property = fc.property(
    fc.array(fc.oneof(fc.integer({ min: -1, max: 2 }), fc.maxSafeNat())),
    (numbers) => {
      const column = decimals(Float64Array.from(numbers));
      expect(numbers.map((_, row) => column.text(row))).toEqual(
        numbers.map((number) => (number < 0 ? undefined : String(number))),
      );
    },
  );
  fc.assert(property, OPTIONS);
});

test("events in Flume's encoding come back, and one that is cut short is set apart from its neighbours", () => {
  const events = fc.array(fc.record({ body: bytes, headers: fc.dictionary(fc.string(), fc.string()) }), {
    minLength: 1,
  });
  const property = fc.property(events, fc.nat(), (list, chance) => {
    const batch = Batch.from(list);
    const { data, starts, ends } = encodeBareEvents(batch);
    const cut = chance % list.length;
    const { batches, malformed } = decodeBareEvents(
      new Column(
        data,
        starts,
        ends.map((end, row) => (row === cut ? end - 1 : end)),
      ),
    );
    expect([...malformed]).toEqual([cut]);
    expect(batches.flatMap((each) => [...each])).toEqual([...batch].toSpliced(cut, 1));
  });
  fc.assert(property, OPTIONS);
});
