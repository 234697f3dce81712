import { test } from "vitest";
import { Deployment, expectFlawless } from "./deployment.ts";
import { killRepeatedly } from "./kills.ts";
import { ROUTES } from "./routes.ts";

/** Between them, these have every source, channel and sink. The soak takes all routes. */
const QUICK = ["taildir-replicated", "taildir-avro", "spooldir-memory", "spooldir-file", "taildir-hdfs"];

test.each(QUICK.map((name, index) => [name, index + 1]))(
  "%s gives each line once, in order and whole, across kills",
  { timeout: 180_000 },
  async (name, seed) => {
    const deployment = await Deployment.create(ROUTES[name], seed);
    await killRepeatedly(deployment, { seed, kills: 4 });
    await expectFlawless(deployment);
  },
);
