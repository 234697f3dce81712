// Starts and stops HBase for tests and the benchmark, and reads its tables.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { freePort } from "@millrace/testkit";
import { hbaseArguments } from "./service.js";

const JSON_TYPE = { "Content-Type": "application/json", Accept: "application/json", Connection: "close" };

export async function hbaseCluster() {
  const directory = mkdtempSync(join(tmpdir(), "millrace-hbase-"));
  const ports = { zookeeper: await freePort(), gateway: await freePort() };
  const endpoint = `http://127.0.0.1:${ports.gateway}`;
  const kills = [];

  async function call(method, path, body) {
    const request = { method, headers: JSON_TYPE, body: body && JSON.stringify(body) };
    const response = await fetch(new URL(path, endpoint), request);
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
    return response;
  }

  return {
    endpoint,
    /** Resolves, once the parts serve, to the function that kills them. */
    async start(parts, { gatewayPort = ports.gateway, settings } = {}) {
      const args = hbaseArguments(parts, directory, { ...ports, gateway: gatewayPort }, settings);
      const child = spawn("java", args, { stdio: ["ignore", "pipe", "pipe"] });
      const exited = once(child, "close");
      const kill = () => (child.kill("SIGKILL"), exited);
      kills.push(kill);
      let log = "";
      child.stderr.on("data", (chunk) => (log = (log + chunk).slice(-8000)));
      await new Promise((resolve, reject) => {
        child.stdout.on("data", (chunk) => /^ready$/m.test(chunk) && resolve());
        exited.then(() => reject(new Error(`HBase ended:\n${log}`)), reject);
      });
      return kill;
    },
    createTable: (table) => call("PUT", `/${table}/schema`, { ColumnSchema: [{ name: "cf" }] }),
    /** Each row as `{ key, cells }`, with one Latin-1 character for each byte. */
    async scan(table) {
      const scanner = (await call("PUT", `/${table}/scanner`, { batch: 50_000, caching: 5000 })).headers;
      const rows = new Map();
      for (let page; (page = await call("GET", new URL(scanner.get("location")).pathname)).status === 200;) {
        for (const { key, Cell } of (await page.json()).Row) {
          const cells = Object.fromEntries(Cell.map(({ column, $ }) => [atob(column), atob($)]));
          rows.set(atob(key), { ...rows.get(atob(key)), ...cells });
        }
      }
      return Array.from(rows, ([key, cells]) => ({ key, cells }));
    },
    async dispose() {
      await Promise.all(kills.map((kill) => kill()));
      rmSync(directory, { recursive: true, force: true });
    },
  };
}
