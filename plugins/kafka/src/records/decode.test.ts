// Logs as a broker serves them, written by kafkajs's encoder: compacted, transactional, cut short and damaged.

import { crc32c } from "@node-rs/crc32";
import fc from "fast-check";
import encodeRecord from "kafkajs/src/protocol/recordBatch/record/v0/index.js";
import { RecordBatch } from "kafkajs/src/protocol/recordBatch/v0/index.js";
import { expect, test } from "vitest";
import { batchCodecs } from "./compression.ts";
import { decodeRecords } from "./decode.ts";
import { AT } from "./records.ts";

const OPTIONS = { seed: 1, numRuns: 150 };
const CONTROL = 0x20;
const codecs = batchCodecs({});

/** Producer 0 has no transactions. `kept` says which of a batch's records compaction has left. */
const steps = fc.array(
  fc.record({
    producer: fc.nat(2),
    ending: fc.constantFrom(undefined, undefined, "commit", "abort"),
    kept: fc.array(fc.boolean(), { minLength: 1, maxLength: 4 }),
    gap: fc.nat(2),
    compression: fc.nat(1),
  }),
  { minLength: 1, maxLength: 15 },
);

function sealed(batch) {
  batch.writeUInt32BE(crc32c(batch.subarray(AT.attributes)), AT.crc);
  return batch;
}

async function logOf(list, start) {
  const [batches, aborted, open] = [[], [], new Map()];
  const lastEndings = [1, 2].map((producer) => ({ producer, ending: "commit", kept: [true], gap: 0 }));
  let offset = start;
  for (const { producer, ending, kept, gap, compression } of [...list, ...lastEndings]) {
    const [base, isMarker] = [offset + gap, producer > 0 && ending !== undefined];
    const deltas = isMarker ? [0] : [...kept.keys()].filter((delta) => kept[delta]);
    offset = base + (isMarker ? 1 : kept.length);
    const { buffer } = await RecordBatch({
      firstOffset: base,
      lastOffsetDelta: offset - base - 1,
      partitionLeaderEpoch: batches.length,
      producerId: producer || -1,
      transactional: producer > 0,
      compression: deltas.length > 0 ? compression : 0,
      records: deltas.map((offsetDelta) => encodeRecord({ offsetDelta, value: `at ${base + offsetDelta}` })),
    });
    if (isMarker) buffer[AT.attributes + 1] |= CONTROL;
    const batch = {
      data: sealed(buffer),
      base,
      end: offset,
      visible: isMarker ? [] : deltas.map((delta) => base + delta),
    };
    batches.push(batch);
    if (producer === 0) continue;
    const transaction = [...(open.get(producer) ?? []), batch];
    open.set(producer, isMarker ? [] : transaction);
    if (ending !== "abort") continue;
    aborted.push({ producer, firstOffset: transaction[0].base, end: offset });
    for (const each of transaction) each.visible = [];
  }
  return { batches, aborted };
}

test("fetches of any size from any offset give each committed record that compaction left, once", async () => {
  const starts = fc.constantFrom(0, 2 ** 32 - 5);
  const property = fc.asyncProperty(
    steps,
    starts,
    fc.nat(),
    fc.nat(400),
    async (list, start, chance, extra) => {
      const { batches, aborted } = await logOf(list, start);
      const { end } = batches.at(-1);
      const from = start + (chance % (end - start));
      const read = [];
      for (let position = from; position < end;) {
        const rest = batches.filter((batch) => batch.end > position);
        const fetched = {
          data: Buffer.concat(rest.map(({ data }) => data)).subarray(0, rest[0].data.length + extra),
          aborted: aborted.filter((transaction) => transaction.end > position),
        };
        const { offsets, values, next, firstEpoch, lastEpoch } = await decodeRecords(
          fetched,
          position,
          [],
          codecs,
        );
        expect([firstEpoch, batches[lastEpoch].end]).toEqual([batches.indexOf(rest[0]), next]);
        read.push(...Array.from(offsets, (offset, row) => [offset, values.text(row)]));
        position = next;
      }
      const expected = batches.flatMap(({ visible }) => visible).filter((offset) => offset >= from);
      expect(read).toEqual(expected.map((offset) => [offset, `at ${String(offset)}`]));
    },
  );
  await fc.assert(property, OPTIONS);
});

const plain = async () =>
  (await logOf([{ producer: 0, kept: [true, true, true], gap: 0 }], 0)).batches[0].data;

test.each([2, 4])(
  "a batch of 3 records that claims %d is refused, and takes none from the next",
  async (count) => {
    const batch = await plain();
    batch.writeInt32BE(count, AT.count);
    const data = Buffer.concat([sealed(batch), await plain()]);
    await expect(decodeRecords({ data, aborted: [] }, 0, [], codecs)).rejects.toThrow(/malformed|runs past/);
  },
);

test("with any byte of its records changed under a good checksum, a batch is refused or its values lie within it", async () => {
  const property = fc.asyncProperty(fc.nat(), fc.nat(255), async (chance, byte) => {
    const batch = await plain();
    batch[AT.records + (chance % (batch.length - AT.records))] = byte;
    const data = Buffer.concat([sealed(batch), Buffer.alloc(10)]);
    const result = await decodeRecords({ data, aborted: [] }, 0, [Buffer.from("h")], codecs).catch(
      (error) => error,
    );
    const outcome =
      result instanceof Error ? result.message : `within: ${Math.max(...result.values.ends) <= batch.length}`;
    expect(outcome).toMatch(/malformed|runs past|longer than|within: true/);
  });
  await fc.assert(property, OPTIONS);
});
