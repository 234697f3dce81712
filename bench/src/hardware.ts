import { execFileSync } from "node:child_process";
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
