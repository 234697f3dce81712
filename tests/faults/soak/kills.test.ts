import { afterAll, test } from "vitest";
import { Deployment, expectFlawless } from "../deployment.ts";
import { killRepeatedly, killsIn } from "../kills.ts";
import { ROUTES } from "../routes.ts";
import { addTo, chosen, options } from "./options.ts";

const MOST_KILLS_PER_TRIAL = 25;

const names = chosen(ROUTES);
const length = names.length * Math.ceil(options.kills / MOST_KILLS_PER_TRIAL / names.length);
const trials = Array.from({ length }, (_, index) => [names[index % names.length], options.seed + index]);
const [byRoute, faults] = [{}, {}];

test.each(trials)("%s, seed %i", async (name, seed) => {
  const deployment = await Deployment.create(ROUTES[name], seed);
  await killRepeatedly(deployment, { seed, kills: Math.ceil(options.kills / length) });
  await expectFlawless(deployment, (found) => {
    const row = { kills: killsIn(deployment.counts), lines: deployment.lines, ...found };
    addTo((byRoute[name] ??= {}), row);
    addTo(faults, deployment.counts);
  });
});

afterAll(() => {
  const all = {};
  for (const row of Object.values(byRoute)) addTo(all, row);
  console.table(faults);
  console.table({ ...byRoute, all });
});
