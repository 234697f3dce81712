import { expect, test } from "vitest";
import { cutPowerEverywhere, DISK_ROUTES, Rig } from "./power-cuts.ts";
import { randomFor } from "./inputs.ts";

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

test("a spooled file that was deleted just before a kill does not come again after a power cut", async () => {
  const { source, channel } = DISK_ROUTES["spooldir-memory"];
  // A tracker inside the spool directory has that synced at the start anyway.
  const keys = { ...source.keys, trackerDir: "${sys:dir}/tracker" };
  const rig = new Rig({ source: { ...source, keys }, channel }, randomFor(1));
  const history = await rig.live(() => false);
  const killedAt = 1 + rig.disk.describe(history).findIndex((line) => /unlink in\/\d+$/.test(line));
  await rig.recover(history.slice(0, killedAt));
  const recovery = rig.disk.steps;
  const cuts = rig.disk
    .describe(recovery)
    .flatMap((line, at) => (at >= killedAt && line.startsWith("sync tracker/.millrace") ? at + 1 : []));
  expect(Math.min(killedAt, cuts.length)).toBeGreaterThan(0);
  for (const length of cuts)
    expect(await rig.recover(rig.cut(recovery.slice(0, length), 0))).toMatchObject({ lost: 0, repeated: 0 });
});
