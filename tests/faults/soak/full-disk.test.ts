// Runs in a mount namespace of its own, which ../soak.js makes.

import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { Deployment, expectFlawless } from "../deployment.ts";
import { pick, randomFor } from "../inputs.ts";
import { underLoad } from "../kills.ts";
import { ROUTES } from "../routes.ts";
import { until } from "../until.ts";
import { addTo, chosen, options } from "./options.ts";

const SPELLS = 3;
const [STATE, OUTPUT] = [
  ["home0", "home1"],
  ["out0", "out1", "out-text", "out-gzip", "out-avro"],
];
const LAYOUTS = [[...STATE, ...OUTPUT], STATE, OUTPUT];
const totals = {};

const onSmallDisk = (route, folders) => ({
  ...route,
  build(space, source) {
    mkdirSync(space.at("small"));
    execFileSync("mount", ["-t", "tmpfs", "-o", "size=96m", "tmpfs", space.at("small")]);
    onTestFinished(() => void execFileSync("umount", ["--lazy", space.at("small")]));
    for (const folder of folders) {
      mkdirSync(space.at("small", folder));
      symlinkSync(space.at("small", folder), space.at(folder));
    }
    return route.build(space, source);
  },
});

function fill(path) {
  try {
    for (const chunk = Buffer.alloc(1 << 20); ;) appendFileSync(path, chunk);
  } catch (error) {
    if (error.code !== "ENOSPC") throw error;
  }
}

test.each(chosen(ROUTES).map((name, index) => [name, options.seed + index]))(
  "%s, seed %i",
  async (name, seed) => {
    const random = randomFor(-seed);
    // A memory channel asks its disk for no space while it runs.
    const folders = LAYOUTS[name.endsWith("memory") ? 0 : seed % LAYOUTS.length];
    const deployment = await Deployment.create(onSmallDisk(ROUTES[name], folders), seed);
    const { agents, space } = deployment;
    const isRefused = () => agents.some(({ log }) => /ENOSPC/.test(log));

    for (let spell = 0; spell < SPELLS; spell++) {
      await underLoad(deployment, async () => {
        await sleep(random() * 200);
        fill(space.at("small/ballast"));
        deployment.send(10_000);
        expect(await until(isRefused)).toBe(true);
        deployment.note("full disk");
        await sleep(random() * 700);
        if (spell > 0) await deployment.kill(pick(random, agents), "kill on a full disk");
        deployment.startAll();
        await sleep(500 + random() * 1000);
      });
      rmSync(space.at("small/ballast"));
      // No restart helps it.
      if (!(await deployment.drain())) break;
    }
    await expectFlawless(deployment, (found) => {
      addTo((totals[name] ??= {}), {
        spells: deployment.counts["full disk"],
        lines: deployment.lines,
        ...found,
      });
    });
  },
);

afterAll(() => console.table(totals));
