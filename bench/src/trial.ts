import { execFileSync } from "node:child_process";
import { linkSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { freemem } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { AgentProcess } from "./agent-process.ts";
import { checkOutput } from "./check.ts";
import type { Command, Contestant } from "./contestants/contestant.ts";
import { flumeUntuned } from "./contestants/flume.ts";
import { millrace } from "./contestants/millrace.ts";
import { freePort, isListening, type Feeding } from "./feeds.ts";
import type { LineFile } from "./lines.ts";
import { readUsage, type Usage } from "./usage.ts";
import { Watcher } from "./watcher.ts";
import type { Place, Workload } from "./workloads/workload.ts";

const CLIENTS = fileURLToPath(new URL("clients/main.js", import.meta.url));
/** A time limit that is meant for slow peers' work cuts neither a start nor Millrace shorter than these. */
const LEAST_SECONDS = { toStart: 15, forMillrace: 60 };

export interface TrialPlan {
  contestant: Contestant;
  workload: Workload;
  /** Emptied before the trial. */
  dir: string;
  timeLimitSeconds: number;
}

/** The output's size, and the seconds since the spawn at which that size was first seen. */
export interface Sighting {
  bytes: number;
  seconds: number;
}

/** Gives every run the same start, so that none pays for another's write-back or gains from its leavings. */
export function prepareRun(dir: string, input: LineFile): void {
  rmSync(dir, { recursive: true, force: true });
  mkdirSync(dir);
  execFileSync("sync", ["--file-system", dir]);
  // A virtual machine may hand idle memory back to its host, and writing to such pages is several times slower.
  // So a short-lived process touches enough for a buffer on disk, the output and the contestant itself.
  const bytes = Math.floor(Math.min(3 * input.bytes, freemem() / 2, 2 ** 32));
  execFileSync(process.execPath, ["--eval", `Buffer.alloc(${bytes}, 1)`]);
}

export function canRun(contestant: Contestant, { agents, baseline, runByFlume }: Workload): boolean {
  if (baseline !== undefined) return contestant === millrace;
  if (runByFlume) return contestant === millrace || contestant === flumeUntuned;
  const anywhere = { inputFile: "", outputDir: "", stateDir: "", port: 0 };
  return agents.every((pipeline) => pipeline(anywhere).every((stage) => stage[contestant.language]));
}

/** Starts the contestant on the input file, measures it, and leaves no process behind. */
export async function runTrial<T>(
  plan: TrialPlan,
  input: LineFile,
  measure: (trial: Trial) => Promise<T>,
): Promise<T> {
  const trial = new Trial(plan, input, await freePort());
  try {
    await trial.start();
    return await measure(trial);
  } finally {
    await trial.kill();
  }
}

/** One contestant running one workload from a clean directory. */
export class Trial {
  /** The input under the name that is tailed. A watch on its directory sees only writes through this name. */
  readonly inputFile: string;
  readonly #plan: TrialPlan;
  readonly #outputDir: string;
  readonly #port: number;
  readonly #launches: { place: Place; command: Command; isContestant: boolean }[];
  /** In starting order. */
  readonly #processes: AgentProcess[] = [];
  /** Those of `#processes` that are measured. */
  readonly #contestants: AgentProcess[] = [];
  #spawnedAt = 0;
  #feeding: Feeding | undefined;
  #watcher: Watcher | undefined;

  constructor(plan: TrialPlan, input: LineFile, port: number) {
    const { workload, dir } = plan;
    const inputFile = join(dir, "in", "app.log");
    this.inputFile = inputFile;
    this.#plan = plan;
    this.#port = port;
    this.#outputDir = join(dir, "out");
    prepareRun(dir, input);
    mkdirSync(this.#outputDir);
    mkdirSync(dirname(inputFile));
    linkSync(input.path, inputFile);

    this.#launches = workload.agents.map((pipeline, index) => {
      const isContestant = pipeline !== workload.runByFlume;
      const contestant = isContestant ? plan.contestant : flumeUntuned;
      const place = { inputFile, outputDir: this.#outputDir, stateDir: join(dir, `agent-${index}`), port };
      const configFile = join(place.stateDir, "agent.conf");
      mkdirSync(place.stateDir);
      const stages = pipeline(place);
      writeFileSync(configFile, contestant.config(stages, place));
      for (const [name, text] of Object.entries(contestant.otherFiles?.(stages) ?? {})) {
        writeFileSync(join(place.stateDir, name), text);
      }
      const command = contestant.command(configFile, place);
      if (workload.isWatched) command.push("--admin", "127.0.0.1:0");
      return { place, command, isContestant };
    });
  }

  async start(): Promise<void> {
    const { workload, dir } = this.#plan;
    this.#feeding = workload.feed?.(this.#launches.at(-1)!.place);
    this.#spawnedAt = performance.now();
    for (const { place, command, isContestant } of this.#launches) {
      if (this.#processes.length > 0) await this.#untilListening();
      const agent = new AgentProcess(command, join(place.stateDir, "agent.log"), this.#feeding?.stdin);
      this.#processes.push(agent);
      if (isContestant) this.#contestants.push(agent);
    }
    if (workload.isWatched) this.#watcher = new Watcher(join(this.#launches[0]!.place.stateDir, "state"));
    if (!workload.clients) return;
    await this.#untilListening();
    const { protocol, connections } = workload.clients;
    const command: Command = [
      process.execPath,
      CLIENTS,
      protocol,
      `${this.#port}`,
      `${connections}`,
      this.inputFile,
    ];
    this.#processes.push(new AgentProcess(command, join(dir, "clients.log")));
  }

  /** So that no sender begins by backing off. */
  async #untilListening(): Promise<void> {
    while (!(await isListening(this.#port))) {
      for (const agent of this.#processes) agent.assertRunning();
      if (this.now() > this.#startLimitSeconds)
        throw new Error(`not listening within ${this.#startLimitSeconds} s`);
      await sleep(10);
    }
  }

  get #startLimitSeconds(): number {
    return Math.max(this.#limitSeconds, LEAST_SECONDS.toStart);
  }

  get #limitSeconds(): number {
    const { contestant, timeLimitSeconds } = this.#plan;
    return Math.max(timeLimitSeconds, contestant === millrace ? LEAST_SECONDS.forMillrace : 0);
  }

  /** Seconds since the spawn. */
  now(): number {
    return (performance.now() - this.#spawnedAt) / 1000;
  }

  usage(): Usage {
    for (const agent of this.#processes) agent.assertRunning();
    return readUsage(this.#contestants.map(({ pid }) => pid));
  }

  /**
   * Watches until the output holds `bytes`, or returns its last growth once the time limit has passed.
   * Polls every millisecond, or every 500th of the wait so far: unlike change notices, polls cost the writer nothing.
   */
  async watch(bytes: number, limitSeconds = this.#limitSeconds): Promise<Sighting> {
    const start = this.now();
    let last = { bytes: 0, seconds: start };
    for (;;) {
      const size = this.#outputFiles().reduce((sum, path) => sum + sizeOf(path), 0);
      const seconds = this.now();
      if (size !== last.bytes) last = { bytes: size, seconds };
      if (size >= bytes || seconds - start >= limitSeconds) return last;
      for (const agent of this.#processes) agent.assertRunning();
      await sleep(Math.max(1, Math.floor((seconds - start) * 2)));
    }
  }

  /** Like `watch`, but the time limit is a failure. */
  async waitFor(bytes: number): Promise<Sighting> {
    const sighting = await this.watch(bytes, this.#startLimitSeconds);
    if (sighting.bytes < bytes) throw new Error(`no output within ${this.#startLimitSeconds} s`);
    return sighting;
  }

  /**
   * Ends the trial and returns what is wrong with its output, if anything. Millrace gets a clean stop first, which
   * must add nothing, and is never excused for being cut off.
   */
  async finish(expected: LineFile, cutOff = false): Promise<string | undefined> {
    const strict = this.#plan.contestant === millrace;
    if (strict) for (const agent of this.#contestants.toReversed()) await agent.stop();
    await this.kill();
    if (this.#watcher?.hasSeenEvents === false) return "the console was shown no event";
    const anyOrder = this.#plan.workload.clients !== undefined;
    const fault = checkOutput(expected, this.#outputFiles(), cutOff && !strict, anyOrder);
    return strict && cutOff ? `unfinished at the time limit (${fault ?? "whole after the stop"})` : fault;
  }

  async kill(): Promise<void> {
    await Promise.all(this.#processes.map((agent) => agent.kill()));
    this.#watcher?.close();
    this.#feeding?.close();
    this.#feeding = undefined;
  }

  #outputFiles(): string[] {
    return filesBelow(this.#outputDir);
  }
}

/** In the order in which they were written. */
export function filesBelow(dir: string): string[] {
  return readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .sort(inWritingOrder);
}

const inWritingOrder = new Intl.Collator("en", { numeric: true }).compare;
const sizeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.size ?? 0;
