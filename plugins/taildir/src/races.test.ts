// logrotate works in many small steps, and any of them may fall between two of the source's own calls.

import { readFileSync, renameSync, rmSync, statSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { sleep } from "@millrace/core";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { agent, append, arrived, at, expectExactly, numbered, start, useAgent } from "../test/harness.ts";
import plugin from "./index.ts";

const race = vi.hoisted(() => ({ beforeLook: undefined }));
vi.mock("node:fs", async (importOriginal) => {
  const fs = await importOriginal();
  const racing =
    (look) =>
    (...args) => (race.beforeLook?.(), look(...args));
  return {
    ...fs,
    statSync: racing(fs.statSync),
    openSync: racing(fs.openSync),
    readdirSync: racing(fs.readdirSync),
  };
});
useAgent(plugin);

const ROTATIONS = 6;
const LINES = 100;
const linesOf = (generation) => numbered(generation * LINES, (generation + 1) * LINES, "a line, numbered");

/** Yields after each step. `suffixes` has one entry for each generation, newest first. */
function* rotate(kind, suffixes) {
  for (let index = suffixes.length; index > 0; index--)
    yield renameSync(
      at(`app.log.${index}${suffixes[index - 1]}`),
      at(`app.log.${index + 1}${suffixes[index - 1]}`),
    );
  suffixes.unshift(kind === "gzip" ? ".gz" : "");
  if (kind === "copytruncate") {
    yield writeFileSync(at("app.log.1"), readFileSync(at("app.log")));
    yield truncateSync(at("app.log"));
  } else {
    yield renameSync(at("app.log"), at("app.log.1"));
    yield writeFileSync(at("app.log"), "");
  }
  if (kind !== "gzip") return;
  const { mtimeMs } = statSync(at("app.log.1"));
  yield writeFileSync(at("app.log.1.gz"), gzipSync(readFileSync(at("app.log.1"))));
  yield utimesSync(at("app.log.1.gz"), 1, mtimeMs / 1000);
  yield rmSync(at("app.log.1"));
}

/** Takes the steps just before some of the source's looks, and the rest when it has stopped looking. */
async function inRace(steps, dice) {
  let isDone = false;
  function step() {
    race.beforeLook = undefined;
    isDone = steps.next().done;
    if (!isDone) race.beforeLook = maybeStep;
  }
  function maybeStep() {
    while (!isDone && dice.pop() === 0) step();
  }
  for (step(); !isDone; await sleep(3)) step();
}

const seeds = Array.from({ length: Number(process.env.RACE_SEEDS ?? 6) }, (_, index) => index + 1);

test.each(["app.log", "app.log.*"].flatMap((pattern) => seeds.map((seed) => [pattern, seed])))(
  "rotations between any two looks at %s lose, repeat and reorder nothing (seed %i)",
  async (pattern, seed) => {
    const dice = fc.sample(fc.noBias(fc.nat(1 + (seed % 3))), { seed, numRuns: 3000 });
    const kinds = fc.sample(fc.constantFrom("rename", "gzip", "copytruncate"), { seed, numRuns: ROTATIONS });
    const suffixes = [];
    append("app.log", linesOf(0));
    await start(pattern);
    await arrived(linesOf(0));
    for (const [index, kind] of kinds.entries()) {
      // Every third rotation races with a start.
      if (index % 3 === 2) await agent.stop();
      // Generations are told apart by their times, and the file system's clock is coarse.
      await sleep(12);
      append("app.log", linesOf(index + 1));
      await Promise.all([index % 3 === 2 && start(pattern), inRace(rotate(kind, suffixes), dice)]);
    }
    await expectExactly(Array.from({ length: ROTATIONS + 1 }, (_, generation) => linesOf(generation)).flat());
    expect(agent.logs.filter((line) => line.startsWith("error"))).toEqual([]);
  },
);

test("a generation that comes and goes between a file event and the look at it is read in its turn", async () => {
  append("app.log", linesOf(0));
  await start();
  await arrived(linesOf(0));
  await sleep(12);
  renameSync(at("app.log"), at("app.log.1"));
  append("app.log.1", linesOf(1));
  await arrived([...linesOf(0), ...linesOf(1)]);
  await sleep(12);
  append("app.log", linesOf(2));
  race.beforeLook = () => {
    race.beforeLook = undefined;
    Array.from(rotate("rename", [""]));
    append("app.log", linesOf(3));
  };
  await expectExactly([0, 1, 2, 3].flatMap(linesOf));
});
