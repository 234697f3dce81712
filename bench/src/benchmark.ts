import { basename, join } from "node:path";
import { flumeUntuned } from "./contestants/flume.ts";
import { findContestants } from "./contestants/index.ts";
import { generateLines } from "./generator.ts";
import { describeHardware, watchStolenTime } from "./hardware.ts";
import { repeatFile, writeInput } from "./input.ts";
import { measureCopy, measureQuiet, measureStartup, measureThroughput } from "./measure.ts";
import type { CopyFigure, Run } from "./measure.ts";
import { Series, type Field, type Results } from "./results.ts";
import { canRun, type TrialPlan } from "./trial.ts";
import { WorkloadFiles } from "./workload-files.ts";
import { tailThroughMemory, workloads } from "./workloads/index.ts";
import type { Workload } from "./workloads/workload.ts";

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

  const files = new WorkloadFiles(input, scratchDir);
  const workloadResults = [];
  for (const workload of workloads.filter(({ id }) => options.workloads.includes(id))) {
    const { id, title, targetRatio, baseline, agents, runByFlume } = workload;
    if (runByFlume && !flumeUntuned.version()) {
      console.error(`${id} is left out, since it needs Flume: ${flumeUntuned.installHint}.`);
      continue;
    }
    const used = files.open(workload);
    const measure = (plan: TrialPlan) =>
      measureThroughput(plan, files.presented(workload), files.expected(workload, plan.contestant.language));
    const copy = new Series<CopyFigure>();
    const field = await compete(id, workload, runs, measure, () => copy.add(measureCopy(dir, used)));
    const processes = agents.filter((agent) => agent !== runByFlume).length;
    workloadResults.push({
      id,
      title,
      targetRatio,
      baseline,
      lines: used.lines,
      processes,
      contestants: field,
      copy,
    });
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
