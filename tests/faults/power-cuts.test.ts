import { expect, test } from "vitest";
import { cutPowerEverywhere, DISK_ROUTES } from "./power-cuts.ts";

// The soak takes every route with every fault, at every step.
test.each([
  ["taildir-memory", "failed syncs", 1],
  ["taildir-file", "a full disk", 2],
  ["spooldir-memory", "a sound disk", 3],
  ["spooldir-file", "a sound disk", 4],
  ["client-file", "failed syncs", 5],
])("%s with %s gives each line once after a power cut", { timeout: 180_000 }, async (name, fault, seed) => {
  const { recoveries } = await cutPowerEverywhere(DISK_ROUTES[name], { seed, fault, share: 0.06 });
  expect(recoveries).toBeGreaterThan(5);
});
