import { appendFileSync, closeSync, fsyncSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { generateLines } from "./generator.ts";
import { watchStolenTime } from "./hardware.ts";
import { writeInput } from "./input.ts";
import { readChunks, type LineFile } from "./lines.ts";
import { seededRandom } from "./random.ts";
import { median, percentile } from "./statistics.ts";
import { prepareRun, runTrial, type Trial, type TrialPlan } from "./trial.ts";

const SETTLE_SECONDS = 2;
/** Long enough for CPU time, which comes in steps of 10 ms, to resolve 0.1%. */
const IDLE_SECONDS = 10;
const LATENCY_SAMPLES = 200;
const LATENCY_SECONDS = 15;

export interface Run<Figure extends string> {
  figures: Record<Figure, number>;
  /** What was wrong with the output. */
  fault?: string | undefined;
  /** The time limit ended the run, so its figures cover a part of the input. */
  cutOff?: boolean;
}

export type ThroughputFigure =
  | "eventsPerSecond"
  | "wallSeconds"
  | "cpuSecondsPerMillion"
  | "peakRssMiB"
  | "stolenPercent";
export type CopyFigure =
  | "eventsPerSecond"
  | "unsyncedEventsPerSecond"
  | "wallSeconds"
  | "cpuSecondsPerMillion";
export type StartupFigure = "firstOutputSeconds";
export type QuietFigure = "idleRssMiB" | "idleCpuPercent" | "medianLatencyMs" | "p99LatencyMs" | "samples";

export function measureThroughput(
  plan: TrialPlan,
  input: LineFile,
  expected: LineFile,
): Promise<Run<ThroughputFigure>> {
  return runTrial(plan, input, async (trial) => {
    const stolenPercent = watchStolenTime();
    const first = await trial.waitFor(1);
    const last = await trial.watch(expected.bytes);
    const { cpuSeconds, peakRssMiB } = trial.usage();
    const cutOff = last.bytes < expected.bytes;
    const eventsIn = (bytes: number) => (input.lines * bytes) / expected.bytes;
    // What was there at the first sighting took unknown time, so it does not count. If that was all, there is no rate.
    const timedBytes = last.bytes - first.bytes;
    const figures = {
      eventsPerSecond: timedBytes > 0 ? eventsIn(timedBytes) / (last.seconds - first.seconds) : NaN,
      wallSeconds: last.seconds,
      cpuSecondsPerMillion: (cpuSeconds / eventsIn(last.bytes)) * 1e6,
      peakRssMiB,
      stolenPercent: stolenPercent(),
    };
    return { figures, cutOff, fault: await trial.finish(expected, cutOff) };
  });
}

/** Reads and writes, since a file system may answer a copy call by sharing blocks. */
export function measureCopy(dir: string, input: LineFile): Run<CopyFigure> {
  prepareRun(dir, input);
  const cpuBefore = process.cpuUsage();
  const start = performance.now();
  const fd = openSync(join(dir, "copy.log"), "w");
  for (const chunk of readChunks([input.path])) writeFileSync(fd, chunk);
  const unsyncedSeconds = (performance.now() - start) / 1000;
  fsyncSync(fd);
  const wallSeconds = (performance.now() - start) / 1000;
  const { user, system } = process.cpuUsage(cpuBefore);
  closeSync(fd);
  return {
    figures: {
      eventsPerSecond: input.lines / wallSeconds,
      unsyncedEventsPerSecond: input.lines / unsyncedSeconds,
      wallSeconds,
      // Microseconds per event are seconds per million.
      cpuSecondsPerMillion: (user + system) / input.lines,
    },
  };
}

/** The input is waiting at the start, so no contestant's time includes waiting for a batch to fill. */
export function measureStartup(plan: TrialPlan, input: LineFile): Promise<Run<StartupFigure>> {
  return runTrial(plan, input, async (trial) => ({
    figures: { firstOutputSeconds: (await trial.waitFor(1)).seconds },
  }));
}

/** Tails a file of one line, idles, then takes single lines. `path` is where that file may be written. */
export function measureQuiet(plan: TrialPlan, path: string, seed: number): Promise<Run<QuietFigure>> {
  const file = writeInput(path, generateLines(seed), 1);
  return runTrial(plan, file, async (trial) => {
    await trial.waitFor(file.bytes);
    await sleep(SETTLE_SECONDS * 1000);
    const idleFrom = trial.now();
    const before = trial.usage();
    await sleep(IDLE_SECONDS * 1000);
    const after = trial.usage();
    const idleCpuPercent = (100 * (after.cpuSeconds - before.cpuSeconds)) / (trial.now() - idleFrom);

    const latencies = await sampleLatencies(trial, file, seed);
    const figures = {
      idleRssMiB: after.rssMiB,
      idleCpuPercent,
      medianLatencyMs: median(latencies),
      p99LatencyMs: percentile(latencies, 99),
      samples: latencies.length,
    };
    return { figures, fault: await trial.finish(file) };
  });
}

/** Appends a line only once the last has arrived, and keeps `file`'s counts current. */
async function sampleLatencies(trial: Trial, file: LineFile, seed: number): Promise<number[]> {
  const random = seededRandom(seed);
  const deadline = trial.now() + LATENCY_SECONDS;
  const latencies: number[] = [];
  for (const text of generateLines(seed)) {
    // Uneven pauses keep the appends out of step with a contestant's timers.
    await sleep(10 + random(100));
    const line = `${file.lines++} ${text}`;
    file.bytes += line.length;
    const appendedAt = trial.now();
    appendFileSync(trial.inputFile, line, "latin1");
    const { seconds } = await trial.waitFor(file.bytes);
    latencies.push((seconds - appendedAt) * 1000);
    if (latencies.length === LATENCY_SAMPLES || seconds > deadline) break;
  }
  return latencies;
}
