import { afterAll, beforeAll, expect, test } from "vitest";
import { checkConnector } from "../../packages/sql/dist/check.js";
import plugin from "../../plugins/postgres/dist/index.js";
import { startPostgres } from "./postgres/service.js";

let server;
beforeAll(async () => {
  server = await startPostgres({ fsync: "off", timezone: "America/New_York", datestyle: "German" });
});
afterAll(() => server?.stop());

test("the postgres connector keeps a connector's contract", async () => {
  const rules = await checkConnector({ plugin, type: "postgres", database: () => server });
  expect(rules).toContain("leaves no handle open");
});
