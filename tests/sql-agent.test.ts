import { cpSync, readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { afterAll, expect, test, vi } from "vitest";
import { execute, sql } from "../packages/sql/dist/index.js";
import sqlite from "../plugins/sqlite/dist/index.js";
import { testAgentOn } from "./sql-agent.ts";

// SQLite's library closes a file only once its statements are collected.
setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");
const collecting = setInterval(() => collect(), 300);
afterAll(() => clearInterval(collecting));

const { newAgent } = testAgentOn(sqlite, (directory) => ({ url: `jdbc:sqlite:${directory}/test.db` }));

test("opens the first stored format of the channel and of the source's position", async () => {
  const agent = newAgent();
  cpSync(new URL("fixtures/sql-agent-1", import.meta.url), agent.directory, { recursive: true });
  const shop = await sqlite.components[0].create().connect({ url: `jdbc:sqlite:${agent.directory}/shop.db` });
  await execute(shop, sql`INSERT INTO t VALUES (2, 'c')`).finally(() => shop.close());
  const config = readFileSync(`${agent.directory}/agent.properties`, "utf8");
  await agent.start(config.replaceAll("jdbc:sqlite:", `jdbc:sqlite:${agent.directory}/`));
  const bodies = ["a", "b", "c"].map((name) => JSON.stringify({ name }));
  await vi.waitFor(() => expect(agent.bodies()).toEqual(bodies), { timeout: 30_000 });
});
