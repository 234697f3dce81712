// A route is an `input` (see inputs.ts) and a `build(space, source)`, which may be async and returns:
//
//   agents    a config for each process, the one that reads the input first
//   outputs   for each place where all lines must arrive, `size()`, a cheap number that changes as they do, and
//             `read()`, the lines in order. The memory soak also needs `takeFinished()`, which removes the
//             files that are complete and returns their lines. Each may be async.

import { readdirSync, readFileSync, rmSync } from "node:fs";
import { freePort } from "@millrace/testkit";
import { hdfsFolders } from "./hdfs-folders.ts";
import { rotatingLog, spooledFiles } from "./inputs.ts";

/** One source that replicates to branches, each a `channel` and a `sink`. All three are given as their keys. */
export function configOf(source, branches) {
  const names = (prefix) => branches.map((_, index) => prefix + index).join(" ");
  const section = (prefix, keys) =>
    Object.entries(keys).map(([key, value]) => `a.${prefix}.${key} = ${String(value)}`);
  return [
    `a.sources = r\na.channels = ${names("c")}\na.sinks = ${names("k")}`,
    ...section("sources.r", { ...source, channels: names("c") }),
    ...branches.flatMap(({ channel, sink }, index) => [
      ...section(`channels.c${index}`, channel),
      ...section(`sinks.k${index}`, { ...sink, channel: `c${index}` }),
    ]),
  ].join("\n");
}

export const CHANNELS = {
  memory: { type: "memory" },
  // Small segments, so that many are created and deleted.
  file: { type: "file", maxFileSize: 1_000_000, minimumRequiredSpace: 0 },
};

export const fileRoll = (folder) => ({ type: "file_roll", "sink.directory": folder, "sink.rollInterval": 1 });

const rolledFiles = (space, folder) => ({
  size: () => space.outputBytes(folder),
  read: () => space.output(folder),
  takeFinished() {
    const names = readdirSync(space.at(folder)).sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
    const paths = names.slice(0, -3).map((name) => space.at(folder, name));
    const lines = Buffer.concat(paths.map((path) => readFileSync(path)));
    for (const path of paths) rmSync(path);
    return lines;
  },
});

const toFiles =
  (...types) =>
  (space, source) => {
    const branches = types.map((type, index) => ({ channel: CHANNELS[type], sink: fileRoll(`out${index}`) }));
    return {
      agents: [configOf(source, branches)],
      outputs: branches.map(({ sink }) => rolledFiles(space, sink["sink.directory"])),
    };
  };

/** A branch for each format, by the type of its channel. */
const toHdfs = (channels) => (space, source) => {
  const branches = Object.entries(channels).map(([format, type]) => ({
    channel: CHANNELS[type],
    ...hdfsFolders(space, format),
  }));
  return { agents: [configOf(source, branches)], outputs: branches.map(({ output }) => output) };
};

async function acrossAvro(space, source) {
  const [type, port, channel] = ["avro", await freePort(), CHANNELS.file];
  return {
    agents: [
      configOf(source, [{ channel, sink: { type, hostname: "127.0.0.1", port } }]),
      configOf({ type, bind: "127.0.0.1", port }, [{ channel, sink: fileRoll("out0") }]),
    ],
    outputs: [rolledFiles(space, "out0")],
  };
}

export const ROUTES = {
  "taildir-memory": { input: rotatingLog(), build: toFiles("memory") },
  "taildir-file": { input: rotatingLog(), build: toFiles("file") },
  "taildir-replicated": { input: rotatingLog("app.log.*"), build: toFiles("memory", "file") },
  "taildir-avro": { input: rotatingLog(), build: acrossAvro },
  "taildir-hdfs": { input: rotatingLog(), build: toHdfs({ text: "memory", gzip: "file", avro: "memory" }) },
  "spooldir-hdfs": {
    input: spooledFiles({ deletePolicy: "immediate" }),
    build: toHdfs({ text: "file", gzip: "memory", avro: "file" }),
  },
  "spooldir-memory": { input: spooledFiles({ deletePolicy: "immediate" }), build: toFiles("memory") },
  "spooldir-file": { input: spooledFiles({ deletePolicy: "never" }), build: toFiles("file") },
  "spooldir-replicated": {
    input: spooledFiles({ trackingPolicy: "tracker_dir" }),
    build: toFiles("memory", "file"),
  },
  "spooldir-avro": { input: spooledFiles({ deletePolicy: "immediate" }), build: acrossAvro },
};
