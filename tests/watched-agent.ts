import { appendFileSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { expect, onTestFinished } from "vitest";
import { workspace } from "./binary.ts";

export const SECRET = "hunter2-hunter2";
export const MARKUP = `<img src=x onerror="document.title='broken in'">\x1b[31m`;

/** A sink that fails, or hangs, for as long as a file says so. It rejects events that hold "poison". */
const WAREHOUSE = (core) => `
import { existsSync, readFileSync } from "node:fs";
import { definePlugin, defineSink, field, rejectEvents, sleep, z } from "${core}";
const warehouse = defineSink({
  type: "warehouse",
  config: z.object({ password: field.text() }),
  create: ({ password }) => ({
    async write(batch) {
      while (existsSync("hang")) await sleep(50);
      if (existsSync("fault")) throw new Error(readFileSync("fault", "utf8").replace("PASSWORD", password));
      const rows = [...Array(batch.length).keys()].filter((row) => batch.body(row).includes("poison"));
      if (rows.length > 0) throw rejectEvents("the record does not fit the table's schema", { rows });
    },
  }),
});
export default definePlugin({ components: [warehouse] });
`;

const configOf = (directory) => `
edge.sources = access
edge.channels = buffer spool
edge.sinks = warehouse archive
edge.sources.access.type = taildir
edge.sources.access.channels = buffer spool
edge.sources.access.filegroups = web
edge.sources.access.filegroups.web = ${directory}/logs/.*log
edge.sources.access.interceptors = quiet site
edge.sources.access.interceptors.quiet.type = regex_filter
edge.sources.access.interceptors.quiet.regex = /ping
edge.sources.access.interceptors.quiet.excludeEvents = true
edge.sources.access.interceptors.site.type = static
edge.sources.access.interceptors.site.key = site
edge.sources.access.interceptors.site.value = shop
edge.channels.buffer.type = memory
edge.channels.buffer.capacity = 20000
edge.channels.spool.type = file
edge.sinks.warehouse.type = ./warehouse.mjs
edge.sinks.warehouse.channel = buffer
edge.sinks.warehouse.password = ${SECRET}
edge.sinks.archive.type = file_roll
edge.sinks.archive.channel = spool
edge.sinks.archive.sink.directory = ${directory}/out
`;

/** The real binary with an admin listener, and a log for it to tail. */
export async function watchedAgent(flags = ["--admin", "127.0.0.1:0"]) {
  const space = workspace();
  const { at } = space;
  mkdirSync(at("logs"));
  space.write("warehouse.mjs", WAREHOUSE(new URL("../packages/core/dist/index.js", import.meta.url)));
  const agent = space.run(["agent", "-f", space.write("edge.conf", configOf(at())), ...flags]);
  await expect.poll(() => agent.stderr).toMatch(/serving http/);
  const url = /serving (http:[^/]*\/\/[^/]+)/.exec(agent.stderr)[1];
  const append = (text) => appendFileSync(at("logs/access.log"), text);
  const command = async (...args) => {
    const process = space.run(args);
    return { code: await process.exited, stdout: process.stdout, stderr: process.stderr };
  };
  let lines = 0;
  const line = () =>
    `${++lines} GET ${lines % 10 === 0 ? "/ping" : `/catalog/items/${(lines * 7919) % 100_000}`} 200\n`;

  return {
    ...space,
    agent,
    url,
    append,
    command,
    link: async () => (await command("console")).stdout.trim(),
    get: async (path, init) => fetch(url + path, init),
    health: async () => (await fetch(`${url}/health`)).json(),
    breakSink: (message) => space.write("fault", message),
    mendSink: () => ["fault", "hang"].forEach((name) => rmSync(at(name), { force: true })),
    /** Writes about a thousand lines a second until the returned function is called, which says how many. */
    load() {
      const burst = () => Array.from({ length: 50 + Math.round(15 * Math.sin(lines / 900)) }, line).join("");
      const timer = setInterval(() => existsSync(at("logs")) && append(burst()), 50);
      onTestFinished(() => clearInterval(timer));
      return () => (clearInterval(timer), lines);
    },
  };
}
