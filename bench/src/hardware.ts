import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { availableParallelism, cpus, machine, release, totalmem } from "node:os";

export interface Hardware {
  cpu: string;
  cores: number;
  memoryGiB: number;
  system: string;
  /** That of the work directory. It sets the price of a sync. */
  fileSystem: string;
}

export function describeHardware(workDir: string): Hardware {
  const [, fileSystem] = execFileSync("df", ["--output=fstype", workDir], { encoding: "utf8" }).split("\n");
  return {
    cpu: cpus()[0]?.model ?? "unknown",
    cores: availableParallelism(),
    memoryGiB: Math.round(totalmem() / 2 ** 30),
    system: `Linux ${release()} ${machine()}`,
    fileSystem: fileSystem ?? "unknown",
  };
}

/** Returns a function that gives the percentage of all cores' time, from now until then, that the hypervisor took. */
export function watchStolenTime(readStat = () => readFileSync("/proc/stat", "latin1")): () => number {
  const read = () => {
    // From user to steal. The guest times that follow are already part of user and nice.
    const ticks = readStat().split(/\s+/, 9).slice(1).map(Number);
    return { stolen: ticks[7]!, all: ticks.reduce((sum, count) => sum + count) };
  };
  const before = read();
  return () => {
    const after = read();
    return (100 * (after.stolen - before.stolen)) / (after.all - before.all);
  };
}
