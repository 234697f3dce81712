import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { workspace } from "./binary.ts";

const ROOT = join(import.meta.dirname, "..");
const EXAMPLE = /```ts\n(.*?)```/s.exec(readFileSync(join(ROOT, "docs/embedding.md"), "utf8"))[1];

/** An application's folder, with the packages that the example imports. */
function application() {
  const space = workspace();
  mkdirSync(space.at("node_modules/@millrace"), { recursive: true });
  symlinkSync(join(ROOT, "node_modules/@types"), space.at("node_modules/@types"));
  symlinkSync(join(ROOT, "packages/core"), space.at("node_modules/@millrace/core"));
  for (const name of ["file-channel", "file-roll"])
    symlinkSync(join(ROOT, "plugins", name), space.at(`node_modules/@millrace/plugin-${name}`));
  const node = (...args) =>
    spawnSync(process.execPath, args, {
      cwd: space.at(),
      env: { HOME: space.at() },
      encoding: "utf8",
      timeout: 50_000,
    });
  return { ...space, node };
}

test("the documented example delivers its events and leaves nothing behind in the process", () => {
  const { write, node, output } = application();
  const report = `
    await new Promise(setImmediate);
    const timers = process.getActiveResourcesInfo().filter((name) => name === "Timeout");
    console.log(timers.length, process.listenerCount("SIGTERM"), process.listenerCount("SIGINT"));`;
  expect(node(write("main.mjs", EXAMPLE + report))).toMatchObject({ status: 0, stdout: "0 0 0\n" });
  expect(output().toString()).toBe("{app=shop} started\n{app=shop, user=ada} order 1\n{app=shop} order 2\n");
}, 60_000);

test("the compiler accepts the example and catches each slip in it", () => {
  const { write, node } = application();
  const slips = {
    "sink-type": ['"file_roll"', '"file_rol"'],
    "sink-key": ['channel: "disk",', 'channel: "disk", "sink.rollIntervall": 5,'],
    "channel-key": ["checkpointDir", "checkpointDirr"],
    "channel-name": ['channel: "disk"', 'channel: "dusk"'],
    "missing-key": ['"sink.directory": "out",', ""],
    "missing-plugin": ["[fileChannel, fileRoll]", "[fileRoll]"],
    "nested-type": ['"header_and_text"', '"header_and_txt"'],
    "nested-key": ['"header_and_text"', '"header_and_text", appendNewLine: false'],
    "value-type": ['"header_and_text"', '"header_and_text", appendNewline: "no"'],
    "interceptor-type": ['"static"', '"statik"'],
    "interceptor-key": ["value:", "valu:"],
    "key-of-another-type": ['"static"', '"timestamp"'],
  };
  const files = Object.entries(slips).map(([name, [right, wrong]]) =>
    write(`${name}.mts`, EXAMPLE.replace(right, wrong)),
  );
  const routed = `channels: ["disk"], selector: { type: "multiplexing", header: "app", "mapping.shop": ["disk"] },`;
  files.push(write("example.mts", EXAMPLE), write("routed.mts", EXAMPLE.replace("input: {", `$& ${routed}`)));
  const flags = "--noEmit --strict --skipLibCheck --module nodenext --target es2023 --types node".split(" ");
  const { stdout } = node(join(ROOT, "node_modules/typescript/bin/tsc"), ...flags, ...files);
  const faulty = new Set(Array.from(stdout.matchAll(/([\w-]+)\.mts\(/g), ([, name]) => name));
  expect(faulty).toEqual(new Set(Object.keys(slips)));
}, 60_000);
