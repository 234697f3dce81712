import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { workspace } from "../../binary.ts";
import { sqlWorkspace } from "../../sql-binary.ts";
import { startPostgres } from "../postgres/service.js";

const ROWS = 200_000;
const KILLS = 4;
const WAIT = { timeout: 120_000, interval: 5 };

let server;
beforeAll(async () => {
  server = await startPostgres({ fsync: "off" });
  server.psql(
    `CREATE TABLE orders (id bigint PRIMARY KEY); INSERT INTO orders SELECT 3 * n FROM generate_series(1, ${ROWS}) n`,
  );
});
afterAll(() => server?.stop());

test.each(["memory", "jdbc"])(
  "rows reach a file exactly once through kills, over a %s channel",
  async (channel) => {
    const { run, write, output, outputBytes } = workspace();
    const config = write(
      "agent.conf",
      `a.sources = r
     a.channels = c
     a.sinks = k
     a.sources.r.type = sql
     a.sources.r.url = ${server.url}
     a.sources.r.user = ${server.user}
     a.sources.r.password = ${server.password}
     a.sources.r.table = orders
     a.sources.r.maxRows = 1000
     a.sources.r.channels = c
     a.channels.c.type = ${channel}
     a.sinks.k.type = file_roll
     a.sinks.k.sink.directory = out
     a.sinks.k.channel = c`,
    );
    const expected = Array.from({ length: ROWS }, (_, row) => `{"id":${3 * (row + 1)}}\n`).join("");
    for (let round = 1; round <= KILLS + 1; round++) {
      const agent = run(["agent", "-n", "a", "-f", config]);
      const goal = Math.floor((expected.length * round) / (KILLS + 1));
      await vi.waitFor(() => expect(outputBytes()).toBeGreaterThanOrEqual(goal), WAIT);
      await agent.stop(round > KILLS ? "SIGTERM" : "SIGKILL");
    }
    expect(output().toString() === expected).toBe(true);
  },
  600_000,
);

test("an export that is killed leaves nothing, and can be run again", async () => {
  const login = ["--connect", server.url, "--username", server.user, "--password", server.password];
  const { start, sqoop, write } = sqlWorkspace(login);
  server.psql(`CREATE TABLE loaded (id int PRIMARY KEY); CREATE TABLE gate AS SELECT 1;
    CREATE FUNCTION wait() RETURNS trigger LANGUAGE plpgsql AS
      'BEGIN WHILE EXISTS (TABLE gate) LOOP PERFORM pg_sleep(0.05); END LOOP; RETURN NEW; END';
    CREATE TRIGGER wait BEFORE INSERT ON loaded FOR EACH ROW WHEN (NEW.id = 5000) EXECUTE FUNCTION wait()`);
  write("rows", Array.from({ length: 10_000 }, (_, id) => `${id}\n`).join(""));
  const flags = ["--table", "loaded", "--export-dir", "rows"];
  const { child, result } = start(["export", ...login, ...flags]);
  const waiting = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'";
  await vi.waitFor(() => expect(server.psql(waiting)).toBe("1"), { ...WAIT, interval: 200 });
  child.kill("SIGKILL");
  await result;
  server.psql("DELETE FROM gate");
  await sqoop("export", flags);
  expect(server.psql("SELECT count(*) FROM loaded")).toBe("10000");
}, 300_000);
