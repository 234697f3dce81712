// Other people's readers read what we write, and ours what they write.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  createReadStream,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Batch, Column, configure, discoverPlugins, Registry } from "@millrace/core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import * as formats from "../../packages/formats/dist/index.js";
import { parquetWriter, readParquet } from "../../packages/parquet/dist/index.js";
import { hadoop, pyarrow } from "./formats/readers.js";

const CODECS = ["gzip", "deflate", "bzip2", "snappy", "lz4", "zstd", "lzop", "lzo"];
const registry = new Registry({ packages: discoverPlugins([join(import.meta.dirname, "../../plugins")]) });
const context = { create: (component) => component.create(context) };
const create = async (kind, keys) => (await configure(registry, kind, keys)).create(context);
const codecOf = (type) => (type === "none" ? undefined : create("codec", { type }));
const md5 = (bytes) => createHash("md5").update(bytes).digest("hex");
const noise = (outputLength) => createHash("shake128", { outputLength }).digest();
const directory = mkdtempSync(join(tmpdir(), "millrace-formats-"));
afterAll(() => rmSync(directory, { recursive: true }));

const logLines = (count) =>
  Array.from(
    { length: count },
    (_, row) => `GET /é/${md5(`${row % 300}`)}?n=${row} 200 ${"-".repeat(row % 700)}`,
  );
let time = 1_709_622_489_045;
/** A commit follows each. One is larger than a block, and one holds an event that no codec can shrink. */
const COMMITS = [["first"], logLines(4000), [], ["", noise(300_000), "last but one"], ["last"]].map(
  (bodies) =>
    bodies.map((body) => ({ headers: { timestamp: `${time++}`, host: "h1" }, body: Buffer.from(body) })),
);
const linesOf = (events, withTime) =>
  Buffer.concat(
    events.flatMap(({ headers, body }) => [
      Buffer.from(withTime ? `${headers.timestamp} ` : ""),
      body,
      Buffer.of(10),
    ]),
  );

/** The finished file, what recovery makes of it at two commits, and a file with no events. */
async function filesOf(format, commits = COMMITS) {
  const parts = [];
  const writer = format.open((more) => void parts.push(...more));
  const flushes = commits.map((events) => (void writer.write(Batch.from(events)), writer.flush()));
  const lengths = await Promise.all(flushes);
  await writer.end();
  const whole = Buffer.concat(parts.splice(0));
  const cutAt = (commit) => ({
    bytes: Buffer.concat([whole.subarray(0, lengths[commit]), format.trailer]),
    events: commits.slice(0, commit + 1).flat(),
  });
  await format.open((more) => void parts.push(...more)).end();
  const empty = { bytes: Buffer.concat(parts), events: [] };
  return { whole: { bytes: whole, events: commits.flat() }, early: cutAt(0), late: cutAt(2), empty };
}

const streamOf = async (codec) =>
  formats.streamFormat(await create("serializer", { type: "text" }), await codecOf(codec));

describe("Hadoop and Avro", () => {
  const [ours, theirs] = [join(directory, "ours"), join(directory, "theirs")];
  const expected = {};
  let found;

  async function add(name, format, commits) {
    for (const [state, { bytes, events }] of Object.entries(await filesOf(format, commits))) {
      const file = `${name}-${state}${format.extension}`;
      writeFileSync(join(ours, file), bytes);
      expected[file] = md5(linesOf(events, !name.startsWith("stream")));
    }
  }

  const eachValueAlone = (codec) => ({
    extension: "",
    trailer: Buffer.alloc(0),
    open: (output) =>
      formats.converting(
        formats.sequenceFileWriter(output, {
          keyClass: "org.apache.hadoop.io.LongWritable",
          valueClass: "org.apache.hadoop.io.BytesWritable",
          compression: "record",
          codec,
        }),
        (batch) => ({
          keys: Column.from(
            [...batch].map(({ headers }) =>
              Buffer.from(BigInt(headers.timestamp).toString(16).padStart(16, "0"), "hex"),
            ),
          ),
          values: Column.from(
            [...batch].map(({ body }) => Buffer.concat([formats.bigEndian(body.length), body])),
          ),
        }),
      ),
  });

  beforeAll(async () => {
    for (const path of [ours, theirs]) mkdirSync(path);
    for (const name of ["none", ...CODECS]) {
      const codec = await codecOf(name);
      await add(`stream-${name}`, await streamOf(name));
      await add(`sequence-writable-${name}`, formats.sequenceFileFormat("Writable", codec));
      if (name === "none" || name === "gzip")
        await add(`sequence-text-${name}`, formats.sequenceFileFormat("Text", codec));
      if (codec)
        await add(
          `sequence-record-${name}`,
          eachValueAlone(codec),
          COMMITS.map((events) => events.slice(0, 5)),
        );
    }
    for (const compressionCodec of ["null", "deflate", "snappy", "bzip2", "zstandard"])
      await add(
        `avro-${compressionCodec}`,
        formats.streamFormat(await create("serializer", { type: "avro_event", compressionCodec })),
      );
    const lines = (await hadoop(ours, theirs)).trim().split("\n");
    found = Object.fromEntries(lines.map((line) => line.split(" ")));
  });

  test("read every format and codec, finished, empty or cut at a commit", () => {
    expect(found).toEqual(expected);
  });

  const written = (kind) => readdirSync(theirs).filter((name) => name.startsWith(kind));

  test("write streams that we read", async () => {
    const lines = Array.from({ length: 60_000 }, (_, row) => `row ${row}\n`).join("");
    expect(written("stream")).toHaveLength(5);
    for (const name of written("stream")) {
      const plain = (await codecOf(name.slice(7))).decompress(createReadStream(join(theirs, name)));
      expect([name, md5(await formats.collect(plain, Infinity))]).toEqual([name, md5(lines)]);
    }
  });

  test("write SequenceFiles that we read", async () => {
    expect(written("sequence")).toHaveLength(15);
    for (const name of written("sequence")) {
      const { blocks } = await formats.readSequenceFile(createReadStream(join(theirs, name)), codecOf);
      const rows = [];
      for await (const { keys, values } of blocks)
        for (let row = 0; row < keys.length; row++)
          rows.push(`${keys.get(row).readBigInt64BE()} ${values.text(row).slice(1)}`);
      expect([name, rows]).toEqual([name, Array.from({ length: 20 }, (_, row) => `${row} row ${row}`)]);
    }
  });
});

describe.each([
  ["gzip", ["-6"]],
  ["bzip2", ["-9"]],
  ["zstd", ["-3", "-12"]],
  ["lzop", ["-1", "-9", "--crc32", "--no-checksum"]],
])("the %s tool", (name, options) => {
  const tool = (option, input) => execFileSync(name, [option, "-c"], { input, maxBuffer: 2 ** 28 });

  test("reads our files, finished, empty or cut at a commit", async () => {
    for (const { bytes, events } of Object.values(await filesOf(await streamOf(name))))
      expect(md5(tool("-d", bytes))).toBe(md5(linesOf(events)));
  });

  test.each(options)("with %s writes files that we read, joined too", async (option) => {
    const [plain, codec] = [linesOf(COMMITS.flat()), await codecOf(name)];
    const [file, more] = [tool(option, plain), tool(option, "more")];
    expect(md5(await formats.collect(codec.decompress([file, more]), Infinity))).toBe(
      md5(Buffer.concat([plain, Buffer.from("more")])),
    );
    await expect(formats.collect(codec.decompress([more.subarray(0, -1)]), Infinity)).rejects.toThrow(
      /cut short|unexpected end/,
    );
  });
});

test("lzop reads matches and literals of lengths and distances around each limit of the encoding", async () => {
  const around = (...limits) => limits.flatMap((limit) => [limit - 1, limit, limit + 1]);
  const [fresh, codec] = [noise(50_000), await codecOf("lzop")];
  const blocks = around(2048, 16_384, 32_768, 49_151).flatMap((distance) =>
    around(5, 9, 33, 264, 288, 543).map((length, index) => {
      const start = fresh.subarray(0, length + 1);
      const literals = fresh.subarray(1000, 1000 + around(1, 3, 18, 238, 273, 528)[index]);
      return Buffer.concat([
        start,
        Buffer.alloc(distance - length),
        start.subarray(1),
        literals,
        Buffer.alloc(99),
      ]);
    }),
  );
  const packed = await Promise.all(blocks.map((block) => codec.compress(block)));
  const input = Buffer.concat([codec.header, ...packed.flat(), codec.trailer]);
  expect(md5(execFileSync("lzop", ["-dc"], { input, maxBuffer: 2 ** 28 }))).toBe(md5(Buffer.concat(blocks)));
});

test("pyarrow reads every Parquet type exactly under each codec, and we read its copy", async () => {
  const micros = 1_710_037_800_123_456n;
  /** A field, two values, and what pyarrow makes of them. */
  const cases = [
    [{ type: "boolean" }, [true, false], ["bool", "True", "False"]],
    [{ type: "int32" }, [-(2 ** 31), 7], ["int32", "-2147483648", "7"]],
    [
      { type: "int64" },
      [2n ** 63n - 1n, -(2n ** 63n)],
      ["int64", "9223372036854775807", "-9223372036854775808"],
    ],
    [{ type: "float" }, [1.5, Infinity], ["float", "1.5", "inf"]],
    [{ type: "double" }, [0.1, -0], ["double", "0.1", "-0.0"]],
    [{ type: "string" }, ["grüße 😀", ""], ["string", "grüße 😀", ""]],
    [{ type: "binary" }, [Uint8Array.of(0, 255), Uint8Array.of()], ["binary", "00ff", ""]],
    [{ type: "date" }, [19_787, -1], ["date32[day]", "2024-03-05", "1969-12-31"]],
    [{ type: "time" }, [86_399_999_999n, 0n], ["time64[us]", "23:59:59.999999", "00:00:00"]],
    [
      { type: "timestamp", isUtc: false },
      [micros, -86_400_000_000n],
      ["timestamp[us]", "2024-03-10 02:30:00.123456", "1969-12-31 00:00:00"],
    ],
    [
      { type: "timestamp", isUtc: true },
      [micros, 0n],
      ["timestamp[us, tz=UTC]", "2024-03-10 02:30:00.123456+00:00", "1970-01-01 00:00:00+00:00"],
    ],
    [{ type: "decimal", precision: 5, scale: 2 }, [-150n, 99_999n], ["decimal128(5, 2)", "-1.50", "999.99"]],
    [
      { type: "decimal", precision: 38, scale: 10 },
      [10n ** 38n - 1n, -(10n ** 10n)],
      ["decimal128(38, 10)", `${"9".repeat(28)}.${"9".repeat(10)}`, "-1.0000000000"],
    ],
  ];
  const fields = cases.map(([type], index) => Object.assign({ name: `c${index}` }, type));
  const columns = cases.map(([, values]) => [...values, null]);
  const paths = [];
  for (const name of ["default", "none", "gzip", "snappy", "zstd", "lz4"]) {
    const parts = [];
    const codec = name === "default" ? undefined : ((await codecOf(name)) ?? "none");
    const writer = await parquetWriter((more) => void parts.push(...more), { fields, codec, groupRows: 200 });
    for (let batch = 0; batch < 100; batch++) await writer.write(columns);
    await writer.end();
    paths.push(join(directory, `${name}.parquet`));
    writeFileSync(paths.at(-1), Buffer.concat(parts));
  }
  const seen = Object.fromEntries(cases.map(([, , shown], index) => [`c${index}`, [...shown, null]]));
  const lines = (await pyarrow(...paths)).trim().split("\n");
  expect(lines.map((line) => JSON.parse(line))).toEqual(
    paths.map(() => ({ columns: seen, rows: 300, groups: 2 })),
  );

  const copy = readFileSync(`${paths[0]}.copy`);
  const file = await readParquet(
    { length: copy.length, read: async (start, end) => copy.subarray(start, end) },
    codecOf,
  );
  const groups = [];
  for await (const group of file.groups()) groups.push(group.map((values) => values.slice(-3)));
  expect(groups).toEqual([columns]);
});
