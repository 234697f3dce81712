import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import mysql from "../../plugins/mysql/dist/index.js";
import postgres from "../../plugins/postgres/dist/index.js";
import { testAgentOn } from "../sql-agent.ts";
import { startMariadb } from "./mariadb/service.js";
import { startPostgres } from "./postgres/service.js";

/** Time for many polls, in which a row must not be read. */
const POLLS_MS = 700;

describe.each([
  ["PostgreSQL", postgres, () => startPostgres({ fsync: "off", timezone: "America/New_York" })],
  [
    "MariaDB",
    mysql,
    () => startMariadb({ "innodb-flush-log-at-trx-commit": 0, "default-time-zone": "+05:30" }),
  ],
])("on %s", (_, connector, start) => {
  let server;
  beforeAll(async () => void (server = await start()));
  afterAll(() => server?.stop());
  const { scene } = testAgentOn(connector, () => server);

  test.each(["id", "at"])("a row that commits late is not passed over by %s", async (checkColumn) => {
    const { agent, add, session, expectBodies } = await scene(
      "id BIGINT PRIMARY KEY, at <timestamp>",
      () => ({ checkColumn, columns: "id" }),
    );
    const slow = await session();
    await slow.begin();
    await slow.add("(100, CURRENT_TIMESTAMP(6))");
    await add("(101, CURRENT_TIMESTAMP(6))");
    await sleep(POLLS_MS);
    expect(agent.bodies()).toEqual([]);
    await slow.commit();
    await expectBodies(['{"id":100}', '{"id":101}']);
  });
});
