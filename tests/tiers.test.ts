import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { freePort } from "@millrace/testkit";
import { expect, onTestFinished, test } from "vitest";
import { auditLines } from "./audit.ts";
import { workspace } from "./binary.ts";

const EXAMPLE = join(import.meta.dirname, "../examples/tiers");

test("every line of the tiers example arrives, though a collector is killed under load", async ({
  annotate,
}) => {
  const { at, run, output, outputBytes } = workspace();
  const settings = [`-Ddir=${at()}`, `-DfirstPort=${await freePort()}`, `-DsecondPort=${await freePort()}`];
  async function start(file, name) {
    const agent = run(["agent", "-f", join(EXAMPLE, file), "-n", name, ...settings]);
    await expect.poll(() => agent.stderr).toContain("is running");
    return agent;
  }
  async function expectGrowth(collector) {
    const before = outputBytes(`${collector}/out`);
    await expect.poll(() => outputBytes(`${collector}/out`)).toBeGreaterThan(before + 500_000);
  }

  mkdirSync(at("logs"));
  const [first, second] = await Promise.all(
    ["first", "second"].map((name) => start("collectors.conf", name)),
  );
  const edge = await start("edge.conf", "edge");

  let [written, withHeaders, count] = ["", "", 0];
  const load = setInterval(() => {
    for (const kind of ["app", "access"]) {
      const lines = Array.from({ length: 250 }, () => `${count++} ${kind} ${"-".repeat(count % 100)}\n`);
      appendFileSync(at("logs", `${kind}.log`), lines.join(""));
      written += lines.join("");
      withHeaders += lines.map((line) => `{kind=${kind}} ${line}`).join("");
    }
  }, 10);
  onTestFinished(() => clearInterval(load));

  await Promise.all([expectGrowth("first"), expectGrowth("second")]);
  await first.stop("SIGKILL");
  await expectGrowth("second");
  const restarted = await start("collectors.conf", "first");
  const backlogEnd = count;
  // A line written after the restart shows that the edge has taken this collector back.
  const newestAtFirst = () => Number(/\} (\d+) .*\n$/.exec(String(output("first/out").subarray(-300)))?.[1]);
  await expect.poll(newestAtFirst, { interval: 100 }).toBeGreaterThan(backlogEnd);
  clearInterval(load);

  const collected = () => auditLines(withHeaders, Buffer.concat([output("first/out"), output("second/out")]));
  await expect.poll(collected, { interval: 200 }).toMatchObject({ lost: 0 });
  await expect.poll(() => outputBytes("edge/out")).toBeGreaterThanOrEqual(written.length);
  for (const agent of [edge, restarted, second]) expect(await agent.stop()).toBe(0);

  const { repeated, ...faults } = collected();
  await annotate(`${repeated} of ${count} lines reached both collectors`);
  expect(faults).toEqual({ lost: 0, torn: 0 });
  for (const collector of ["first", "second"])
    expect(auditLines(withHeaders, output(`${collector}/out`)).repeated).toBe(0);
  expect(auditLines(written, output("edge/out"))).toEqual({ lost: 0, repeated: 0, torn: 0 });
});
