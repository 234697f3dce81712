// What the sql source and the jdbc channel must do on any database.

import { randomUUID } from "node:crypto";
import { checkChannel, checkSource, TestAgent } from "@millrace/testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { execute, joinSql, rawSql, sql } from "../packages/sql/dist/index.js";
import channel from "../plugins/jdbc-channel/dist/index.js";
import source from "../plugins/sql-source/dist/index.js";

const WAIT = { timeout: 30_000 };
const newName = () => `t${randomUUID().slice(0, 8)}`;

/** `loginFor` gives the `url`, `user` and `password` of a database, which may lie in the folder that it is given. */
export function testAgentOn(connector, loginFor) {
  const keysOf = ({ url, user, password }) => ({ url, ...(user && { user, password }) });
  const channelKeys = ({ url, user, password }) => ({
    "driver.url": url,
    ...(user && { "db.username": user, "db.password": password }),
  });
  const connect = (directory) =>
    connector.components[0].create().connect({ ...loginFor(directory), create: true });
  const lines = (prefix, keys) =>
    Object.entries(keys)
      .map(([key, value]) => `${prefix}.${key} = ${String(value)}`)
      .join("\n");

  function newAgent() {
    const agent = new TestAgent({ plugins: [connector, source, channel] });
    onTestFinished(() => agent.dispose());
    return agent;
  }

  async function scene(columns, keys = () => ({})) {
    const [agent, table] = [newAgent(), newName()];
    async function session() {
      const connection = await connect(agent.directory);
      onTestFinished(() => connection.close());
      return Object.assign(connection, {
        add: (rows) => execute(connection, rawSql(`INSERT INTO ${table} VALUES ${rows}`)),
      });
    }
    const main = await session();
    await execute(
      main,
      rawSql(`CREATE TABLE ${table} (${columns.replace(/<(\w+)>/g, (_, type) => main.typeName(type))})`),
    );
    await agent.start(
      lines("a.sources.r", {
        type: "sql",
        ...keysOf(loginFor(agent.directory)),
        table,
        pollInterval: 20,
        maxRows: 2,
        ...keys(table),
      }),
    );
    const expectBodies = (bodies) => vi.waitFor(() => expect(agent.bodies()).toEqual(bodies), WAIT);
    return { agent, session, add: main.add, expectBodies };
  }

  test("the jdbc channel keeps a channel's contract", async () => {
    const rules = await checkChannel({
      plugin: channel,
      plugins: [connector],
      type: "jdbc",
      config: ({ directory }) => ({ ...channelKeys(loginFor(directory)), queue: newName() }),
      timeoutMs: WAIT.timeout,
    });
    expect(rules).toContain("keeps safe events through a crash");
  }, 120_000);

  test("a queue is another agent's only if it takes it over, and then with its events, however large", async () => {
    const [first, second] = [newAgent(), newAgent()];
    const config = lines("a.channels.c", {
      type: "jdbc",
      ...channelKeys(loginFor(first.directory)),
      queue: newName(),
    });
    const large = "x".repeat(2_500_000);
    first.block();
    await first.start(config);
    await first.emit(["small", large]).safe;
    await first.stop();
    await second.start(config).catch((error) => second.logs.push(error.message));
    await vi.waitFor(() => expect(second.logs.join()).toContain("takeOver = true"), WAIT);
    await second.stop({ drainMs: 0 });
    await second.start(`${config}\na.channels.c.takeOver = true`);
    await vi.waitFor(
      () => expect(second.bodies().map((body) => body.length)).toEqual([5, large.length]),
      WAIT,
    );
  }, 60_000);

  test("the sql source keeps a source's contract", async () => {
    let [table, id] = ["", 0];
    const run = async (directory, statement) => {
      const connection = await connect(directory);
      await execute(connection, statement).finally(() => connection.close());
    };
    const rules = await checkSource({
      plugin: source,
      plugins: [connector],
      type: "sql",
      async config({ directory }) {
        table = newName();
        await run(directory, rawSql(`CREATE TABLE ${table} (id BIGINT PRIMARY KEY, body TEXT)`));
        return { ...keysOf(loginFor(directory)), table, pollInterval: 20 };
      },
      send: (texts, { directory }) =>
        run(
          directory,
          sql`INSERT INTO ${rawSql(table)} VALUES ${joinSql(texts.map((text) => sql`(${++id}, ${text})`))}`,
        ),
      timeoutMs: WAIT.timeout,
    });
    expect(rules).toContain("emits again what was not stored");
  }, 120_000);

  test("values arrive exactly, with ids further apart than a double can count", async () => {
    const { add, expectBodies } = await scene(
      "id BIGINT PRIMARY KEY, price <decimal>, at <timestamp>, note TEXT",
    );
    await add(
      `(1, '1234567890123456789012345678.0123456789', '2024-03-10 02:30:00.123456', 'a"b'), (9223372036854775807, NULL, NULL, '')`,
    );
    await expectBodies([
      String.raw`{"id":1,"price":"1234567890123456789012345678.0123456789","at":"2024-03-10 02:30:00.123456","note":"a\"b"}`,
      '{"id":9223372036854775807,"price":null,"at":null,"note":""}',
    ]);
  }, 60_000);

  test("rows that tie arrive once each, even later and after a restart", async () => {
    const { agent, add, expectBodies } = await scene("at <timestamp>, name TEXT", () => ({
      checkColumn: "at",
      columns: "name",
      format: "csv",
    }));
    const at = "'2024-01-01 00:00:00.000001'";
    await add(`(${at}, 'a'), (${at}, 'a'), (${at}, 'a')`);
    await expectBodies(['"a"', '"a"', '"a"']);
    await agent.stop();
    await add(`(${at}, 'a')`);
    await agent.start();
    await add(`('2024-01-01 00:00:00.000002', 'b')`);
    await expectBodies(['"a"', '"a"', '"a"', '"a"', '"b"']);
  }, 60_000);

  test("a query is read on from its last value", async () => {
    const { add, expectBodies } = await scene("id BIGINT, name TEXT", (table) => ({
      query: `SELECT id, name FROM ${table} WHERE id > $@$ AND name <> 'no';`,
      "start.from": 1,
      format: "csv",
    }));
    await add("(1, 'old'), (2, 'a'), (3, 'no'), (4, 'b'), (5, 'c')");
    await expectBodies(['"2","a"', '"4","b"', '"5","c"']);
  }, 60_000);

  return { scene, newAgent, lines, channelKeys };
}
