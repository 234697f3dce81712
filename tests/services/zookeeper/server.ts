import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { freePort } from "@millrace/testkit";
import { vi } from "vitest";
import { zookeeperServer } from "./service.js";

/** Starts a ZooKeeper that can be killed and started again on its port. `keys` go into its config. */
export async function startZooKeeper(keys = {}) {
  const directory = mkdtempSync(join(tmpdir(), "millrace-zookeeper-"));
  const port = await freePort();
  let child;
  let exited;
  const server = {
    address: `127.0.0.1:${port}`,
    log: "",
    async start() {
      server.log = "";
      child = spawn("java", zookeeperServer(directory, port, keys), { stdio: ["ignore", "ignore", "pipe"] });
      exited = once(child, "close");
      child.stderr.on("data", (chunk) => (server.log += chunk));
      // It logs this once it serves clients.
      await vi.waitUntil(() => server.log.includes("Using checkIntervalMs"), { timeout: 60_000 });
    },
    signal: (name) => child.kill(name),
    kill: () => (child.kill("SIGKILL"), exited),
    /** Call it while the server is down. */
    wipe: () => rmSync(join(directory, "version-2"), { recursive: true }),
    dispose: () => server.kill().then(() => rmSync(directory, { recursive: true })),
  };
  await server.start().catch(async (error) => {
    await server.dispose();
    throw new Error(`ZooKeeper did not start:\n${server.log}`, { cause: error });
  });
  return server;
}
