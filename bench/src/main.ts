import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { resolve } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { MEASUREMENTS, runBenchmark, type BenchmarkOptions } from "./benchmark.ts";
import { contestants } from "./contestants/index.ts";
import { millrace } from "./contestants/millrace.ts";
import { renderReport } from "./report.ts";
import { faultsOf } from "./results.ts";
import { judgeTargets } from "./targets.ts";

function positiveInteger(text: string): number {
  const value = Number(text);
  if (!Number.isSafeInteger(value) || value < 1)
    throw new InvalidArgumentError("Give a whole number above 0.");
  return value;
}

function listOf(choices: string[]) {
  return (text: string) => {
    const names = text.split(",").map((name) => name.trim());
    if (names.every((name) => choices.includes(name))) return names;
    throw new InvalidArgumentError(`Choose from ${choices.join(", ")}, with commas between.`);
  };
}

/** A new directory that is removed however the benchmark ends. */
function makeScratchDir(parent: string): string {
  mkdirSync(parent, { recursive: true });
  const dir = mkdtempSync(resolve(parent, "millrace-bench-"));
  process.on("exit", () => rmSync(dir, { recursive: true, force: true, maxRetries: 5 }));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  }
  return dir;
}

const ids = contestants.map(({ id }) => id);
const program = new Command("npm run bench --")
  .description("Measures Millrace beside each installed peer and checks every byte of their output.")
  .option("-w, --workloads <list>", "what to measure", listOf(MEASUREMENTS), MEASUREMENTS)
  .option("-c, --contestants <list>", `any of ${ids.join(", ")} (default: those installed)`, listOf(ids))
  .option("-n, --lines <count>", "lines of input", positiveInteger, 5_000_000)
  .option("-i, --input <file>", "repeat this file's lines instead of generating them")
  .option("--seed <number>", "seed of the generated lines", positiveInteger, 1)
  .option("-r, --runs <count>", "runs to take the median of", positiveInteger, 3)
  .option(
    "-t, --time-limit <seconds>",
    "when to cut a peer off, counted from its first output",
    positiveInteger,
    60,
  )
  .option("--work-dir <dir>", "where to put temporary files, on the disk to be measured", tmpdir())
  .option("--json", "print JSON, with every run's figures, instead of Markdown")
  .parse();
const options = program.opts<BenchmarkOptions & { workDir: string; json?: true }>();

try {
  if (process.platform !== "linux") throw new Error("The benchmark needs Linux: it reads /proc.");
  const results = await runBenchmark(options, makeScratchDir(options.workDir));
  const targets = judgeTargets(results);
  console.log(
    options.json ? JSON.stringify({ ...results, targets }, null, 2) : renderReport(results, targets),
  );
  if (faultsOf(results, millrace.id).length > 0)
    throw new Error("Millrace failed a run or gave wrong output.");
} catch (error) {
  console.error(`error: ${(error as Error).message}`);
  process.exitCode = 1;
}
