import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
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
])("on %s", (name, connector, start) => {
  let server;
  beforeAll(async () => void (server = await start()));
  afterAll(() => server?.stop());
  const { scene, newAgent, lines, channelKeys } = testAgentOn(connector, () => server);

  test("the jdbc channel neither loses nor repeats an event while its connection keeps being cut", async () => {
    const agent = newAgent();
    await agent.start(lines("a.channels.c", { type: "jdbc", ...channelKeys(server), queue: "cut" }));
    const bodies = Array.from({ length: 12 }, (_, index) => String(index));
    await agent.emit([bodies[0]]).safe;
    for (const [index, body] of bodies.slice(1).entries()) {
      const { safe } = agent.emit([body]);
      if (index % 4 === 0) cutConnections();
      await safe;
    }
    await vi.waitFor(() => expect(agent.bodies()).toEqual(bodies), { timeout: 30_000 });
  });

  function cutConnections() {
    if (name === "PostgreSQL")
      return server.psql(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'millrace'",
      );
    const ids = server.query(
      "SELECT id FROM information_schema.processlist WHERE db = 'shop' AND id <> CONNECTION_ID()",
    );
    for (const id of ids.split("\n").filter(Boolean)) server.query(`KILL ${id}`);
  }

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
