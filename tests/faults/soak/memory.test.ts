import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { Deployment, expectFlawless } from "../deployment.ts";
import { ROUTES } from "../routes.ts";
import { chosen, options } from "./options.ts";
import { resident } from "./resident.ts";

const LINES_PER_TICK = 500;
const TICK_MS = 250;
const PERIODS = 10;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >>> 1];

test("resident memory stays flat under a steady flow", async () => {
  // Between them, these have every source, channel and sink.
  const names = options.routes ? chosen(ROUTES) : ["taildir-replicated", "spooldir-avro"];
  const samples = {};
  async function run(name) {
    const deployment = await Deployment.create(ROUTES[name], options.seed);
    const began = performance.now();
    for (
      let tick = 1, period;
      (period = ((performance.now() - began) / 60_000 / options.minutes) * PERIODS) < PERIODS;
      tick++
    ) {
      deployment.send(LINES_PER_TICK);
      await sleep(began + tick * TICK_MS - performance.now());
      for (const [index, { pid }] of deployment.agents.entries())
        ((samples[`${name} ${index}`] ??= [])[Math.floor(period)] ??= []).push(resident(pid));
      if (tick % 40 > 0) continue;
      await deployment.discardDelivered();
      deployment.note(await deployment.input.disturb());
    }
    await expectFlawless(deployment, (found) => console.log(name, { lines: deployment.lines, ...found }));
  }
  await Promise.all(names.map(run));

  const medians = Object.entries(samples).map(([agent, periods]) => [agent, periods.map(median)]);
  console.log(`Median resident MiB in each tenth of ${options.minutes} minutes`);
  console.table(Object.fromEntries(medians));
  // Heaps and allocators settle during the first half.
  for (const [, row] of medians)
    expect(median(row.slice(-3))).toBeLessThan(1.1 * Math.max(...row.slice(0, PERIODS / 2)));
});
