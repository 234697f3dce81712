import { afterAll, expect, test } from "vitest";
import { cutPowerEverywhere, DISK_FAULTS, DISK_ROUTES } from "../power-cuts.ts";
import { addTo, chosen, options } from "./options.ts";

const trials = Object.keys(DISK_FAULTS).flatMap((fault) => chosen(DISK_ROUTES).map((name) => [name, fault]));
const totals = {};

test.each(trials.map((trial, index) => [...trial, options.seed + index]))(
  "%s with %s, seed %i",
  async (name, fault, seed) => {
    const counts = await cutPowerEverywhere(DISK_ROUTES[name], { seed, fault });
    expect(counts.recoveries).toBeGreaterThan(counts.steps);
    addTo((totals[name] ??= {}), counts);
  },
);

afterAll(() => console.table(totals));
