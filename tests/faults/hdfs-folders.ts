import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { readAvro } from "@millrace/formats";

/** Each reads a whole file, and throws if it is cut short. */
const FORMATS = {
  text: { keys: { "hdfs.fileType": "DataStream" }, linesOf: (file) => file },
  gzip: { keys: { "hdfs.fileType": "CompressedStream", "hdfs.codeC": "gzip" }, linesOf: gunzipSync },
  avro: { keys: { "hdfs.fileType": "DataStream", serializer: "avro_event" }, linesOf: bodiesOfAvroEvents },
};

/** An open file of another agent's, under the kind of name that this sink gives. */
const STRANGER = { name: "FlumeData.1700000000000.tmp", content: "half a li" };

/** The keys of an hdfs sink on the local disk, and its output, which can be read only while no file is open. */
export function hdfsFolders(space, format) {
  const { keys, linesOf } = FORMATS[format];
  const folder = `out-${format}`;
  mkdirSync(space.at(folder), { recursive: true });
  writeFileSync(space.at(folder, STRANGER.name), STRANGER.content);
  const paths = () =>
    readdirSync(space.at(folder), { recursive: true, encoding: "utf8" })
      .filter((name) => name.includes("/"))
      .sort()
      .map((name) => join(space.at(folder), name));
  return {
    sink: {
      type: "hdfs",
      "hdfs.path": `file://${space.at(folder)}/%Y%m%d-%H%M`,
      "hdfs.useLocalTimeStamp": true,
      "hdfs.timeZone": "UTC",
      "hdfs.rollInterval": 1,
      "hdfs.rollSize": 1_500_000,
      ...keys,
    },
    output: {
      size: () =>
        paths().reduce((sum, path) => sum + (statSync(path, { throwIfNoEntry: false })?.size ?? 0), 0),
      async read() {
        assert.equal(readFileSync(space.at(folder, STRANGER.name), "utf8"), STRANGER.content);
        const lines = [];
        for (const path of paths()) {
          assert.match(path, /\/FlumeData\.\d+(\.gz)?$/);
          const file = readFileSync(path);
          assert.notEqual(file.length, 0, `${path} is empty`);
          lines.push(await linesOf(file));
        }
        return Buffer.concat(lines);
      },
    },
  };
}

async function bodiesOfAvroEvents(file) {
  const parts = [];
  for await (const records of (await readAvro([file])).blocks) {
    for (let row = 0; row < records.length; row++) {
      // These events have no headers: an empty map, and then the body's size.
      const record = records.get(row);
      parts.push(
        record.subarray(record.findIndex((byte, at) => at > 0 && byte < 0x80) + 1),
        Buffer.from("\n"),
      );
    }
  }
  return Buffer.concat(parts);
}
