import "./plant-mutations.js";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterEach, expect, test, vi } from "vitest";
import { Deployment } from "./deployment.ts";
import { killRepeatedly } from "./kills.ts";
import { cutPowerEverywhere, DISK_ROUTES } from "./power-cuts.ts";
import { ROUTES } from "./routes.ts";

afterEach(() => void vi.unstubAllEnvs());

test.each([
  ["no sync of a segment", "client-file"],
  ["no sync of a segment's name", "client-file"],
  ["no sync of the ledger and positions", "spooldir-memory"],
  ["no sync of the output", "taildir-file"],
  ["a position saved too early", "spooldir-memory"],
])("the simulated disk catches %s", { timeout: 180_000 }, async (mutation, route) => {
  vi.stubEnv("MUTATION", mutation);
  await expect(cutPowerEverywhere(DISK_ROUTES[route], { seed: 1, share: 0.2 })).rejects.toThrow(
    /^\{.*"(lost|repeated)":[1-9]/,
  );
});

// A kill leaves the page cache whole, so only the simulated disk can show a missing sync.
test("the kills catch a position saved too early", { timeout: 180_000 }, async () => {
  const hook = pathToFileURL(join(import.meta.dirname, "plant-mutations.js"));
  const env = { MUTATION: "a position saved too early", NODE_OPTIONS: `--import=${hook.href}` };
  const deployment = await Deployment.create(ROUTES["taildir-memory"], 1, env);
  await killRepeatedly(deployment, { seed: 1, kills: 3, faults: ["kill with writes failing"] });
  expect((await deployment.audit()).lost).toBeGreaterThan(0);
});
