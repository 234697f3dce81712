import { rmSync } from "node:fs";
import { basename, join } from "node:path";
import { findContestants } from "./contestants/index.ts";
import { generateLines } from "./generator.ts";
import { describeHardware, watchStolenTime } from "./hardware.ts";
import { repeatFile, writeInput, writeRewritten } from "./input.ts";
import type { LineFile } from "./lines.ts";
import { measureCopy, measureQuiet, measureStartup, measureThroughput } from "./measure.ts";
import type { CopyFigure, Run } from "./measure.ts";
import { Series, type Field, type Results } from "./results.ts";
import { canRun, type TrialPlan } from "./trial.ts";
import { tailThroughMemory, workloads } from "./workloads/index.ts";
import type { Rewrite, Workload } from "./workloads/workload.ts";

export const MEASUREMENTS = [...workloads.map(({ id }) => id), "startup", "quiet"];

export interface BenchmarkOptions {
  workloads: string[];
  contestants?: string[];
  input?: string;
  lines: number;
  seed: number;
  runs: number;
  timeLimit: number;
}

/** Takes the chosen measurements, using `scratchDir` for all files. Progress goes to standard error. */
export async function runBenchmark(options: BenchmarkOptions, scratchDir: string): Promise<Results> {
  const { runs, seed, timeLimit: timeLimitSeconds } = options;
  const contestants = findContestants(options.contestants);
  const hardware = describeHardware(scratchDir);
  const stolenPercent = watchStolenTime();
  const dir = join(scratchDir, "trial");
  const lines = options.input === undefined ? generateLines(seed) : repeatFile(options.input);
  const input = writeInput(join(scratchDir, "input.log"), lines, options.lines);

  /** Runs the contestants in turn, so that a drift in the machine's speed falls on them all. */
  async function compete<Figure extends string>(
    name: string,
    workload: Workload,
    rounds: number,
    measure: (plan: TrialPlan) => Promise<Run<Figure>>,
    afterRound?: () => void,
  ): Promise<Field<Figure>> {
    if (!options.workloads.includes(name)) return {};
    const entrants = [...contestants.keys()].filter((entrant) => canRun(entrant, workload));
    const field: Field<Figure> = {};
    for (let round = 1; round <= rounds; round++) {
      for (const contestant of entrants) {
        console.error(`${name}, run ${round} of ${rounds}: ${contestant.id}`);
        const series = (field[contestant.id] ??= new Series());
        try {
          series.add(await measure({ contestant, workload, dir, timeLimitSeconds }));
        } catch (error) {
          series.faults.push((error as Error).message);
        }
      }
      afterRound?.();
    }
    return field;
  }

  // Each is as large as the input, so they go when the next workload expects something else.
  const rewritten = new Map<Rewrite, LineFile>();
  function inputAs(rewrite: Rewrite): LineFile {
    const path = join(scratchDir, `rewritten-${rewritten.size}.log`);
    if (!rewritten.has(rewrite)) rewritten.set(rewrite, writeRewritten(path, input, rewrite));
    return rewritten.get(rewrite)!;
  }

  const workloadResults = [];
  for (const workload of workloads.filter(({ id }) => options.workloads.includes(id))) {
    const { id, title, targetRatio, baseline, encode, expect, peersExpect } = workload;
    if (!rewritten.has(expect)) {
      for (const { path } of rewritten.values()) rmSync(path);
      rewritten.clear();
    }
    const expectations = { ...peersExpect, flume: expect };
    const measure = (plan: TrialPlan) => {
      const expected = inputAs(expectations[plan.contestant.language] ?? expect);
      return measureThroughput(plan, encode ? inputAs(encode) : input, expected);
    };
    const copy = new Series<CopyFigure>();
    const field = await compete(id, workload, runs, measure, () => copy.add(measureCopy(dir, input)));
    workloadResults.push({ id, title, targetRatio, baseline, contestants: field, copy });
  }

  const quietFile = join(scratchDir, "quiet.log");
  return {
    hardware,
    versions: Object.fromEntries([...contestants].map(([{ id }, version]) => [id, version])),
    input: {
      source: options.input === undefined ? `seed ${seed}` : basename(options.input),
      lines: input.lines,
      bytes: input.bytes,
    },
    runs,
    timeLimitSeconds,
    workloads: workloadResults,
    startup: await compete("startup", tailThroughMemory, runs, (plan) => measureStartup(plan, input)),
    quiet: await compete("quiet", tailThroughMemory, 1, (plan) => measureQuiet(plan, quietFile, seed)),
    stolenPercent: stolenPercent(),
  };
}
