import { Column, configure, Registry } from "@millrace/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parquetWriter, readParquet } from "./index.ts";

const findCodec = async (type) => (await configure(new Registry({}), "codec", { type })).create(undefined);
const long = fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n);
const KINDS = [
  [{ type: "boolean" }, fc.boolean()],
  [{ type: "int32" }, fc.integer()],
  [{ type: "int64" }, long],
  [{ type: "float" }, fc.float()],
  [{ type: "double" }, fc.oneof(fc.double(), fc.constantFrom(0, -0))],
  [{ type: "string" }, fc.oneof(fc.string({ unit: "binary" }), fc.constant("\uFEFFa"))],
  [{ type: "binary" }, fc.uint8Array()],
  [{ type: "date" }, fc.integer()],
  [{ type: "time" }, fc.bigInt(0n, 86_399_999_999n)],
  [{ type: "timestamp", isUtc: false }, long],
  [{ type: "timestamp", isUtc: true }, long],
  [{ type: "decimal", precision: 2, scale: 2 }, fc.bigInt(-99n, 99n)],
  [{ type: "decimal", precision: 38, scale: 10 }, fc.bigInt(1n - 10n ** 38n, 10n ** 38n - 1n)],
];
const fields = KINDS.map(([type], index) => Object.assign({ name: `c${index}` }, type));

async function write(options, batches) {
  const parts = [];
  const writer = await parquetWriter((more) => void parts.push(...more), options);
  for (const columns of batches) await writer.write(columns);
  expect(await writer.end()).toBe(Buffer.concat(parts).length);
  return Buffer.concat(parts);
}

async function read(bytes) {
  const file = await readParquet(
    { length: bytes.length, read: async (a, b) => bytes.subarray(a, b) },
    findCodec,
  );
  const groups = [];
  for await (const group of file.groups()) groups.push(group);
  return { ...file, groups, columns: file.fields.map((_, index) => groups.flatMap((group) => group[index])) };
}

test("every type comes back exactly, with nulls, under each codec", async () => {
  const rows = fc.array(fc.tuple(...KINDS.map(([, values]) => fc.option(values))), {
    maxLength: 40,
    size: "max",
  });
  const columnsOf = (batch) => fields.map((_, index) => batch.map((row) => row[index]));
  const codecs = fc.constantFrom(undefined, "none", await findCodec("gzip"));
  await fc.assert(
    fc.asyncProperty(fc.array(rows, { maxLength: 4 }), codecs, async (batches, codec) => {
      const file = await read(await write({ fields, codec, groupRows: 30 }, batches.map(columnsOf)));
      expect(file.fields).toEqual(fields);
      expect(file.columns).toEqual(columnsOf(batches.flat()));
    }),
    { seed: 7, numRuns: 40 },
  );
});

test("row groups go out as they fill, and text may come as a column of bytes", async () => {
  const texts = ["a", undefined, "", "é"];
  const options = { fields: [{ name: "t", type: "string" }], groupRows: 4, metadata: { k: "v" } };
  const file = await read(await write(options, [[Column.from(texts)], [Column.from(texts).slice(3, 4)]]));
  expect(file.groups).toEqual([[["a", null, "", "é"]], [["é"]]]);
  expect(file.metadata.get("k")).toBe("v");
});

test("a decimal that does not fit is refused by its column's name", async () => {
  const options = { fields: [{ name: "price", type: "decimal", precision: 2, scale: 0 }] };
  await expect(write(options, [[[300n]]])).rejects.toThrow("price does not fit decimal(2,0)");
});

test("a file that is cut short is refused", async () => {
  const bytes = await write({ fields: [{ name: "n", type: "int32" }] }, [[Int32Array.of(1, 2)]]);
  for (const length of [0, 4, bytes.length - 1])
    await expect(read(bytes.subarray(0, length))).rejects.toThrow("not a whole Parquet file");
});
