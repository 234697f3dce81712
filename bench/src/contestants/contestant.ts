import { spawnSync } from "node:child_process";
import type { Language, Place, Settings, Stage } from "../workloads/workload.ts";

export type Command = [program: string, ...args: string[]];

export interface Contestant {
  id: string;
  /** The key that every stage needs for this contestant to take part. */
  language: Language;
  /** The installed version, or undefined if there is none. */
  version(): string | undefined;
  /** How to make the program known to the benchmark. */
  installHint: string;
  config(stages: Stage[], place: Place): string;
  /** What the config refers to in the state directory, by file name. */
  otherFiles?(stages: Stage[]): Record<string, string>;
  command(configFile: string, place: Place): Command;
}

export function mergeSettings(all: (Settings | undefined)[]): [key: string, value: string | number][] {
  return [...new Map(all.flatMap((settings) => Object.entries(settings ?? {})))];
}

/** The first version number that the command prints, or undefined if it does not run. */
export function printedVersion(program: string, flag: string): string | undefined {
  const { status, stdout, stderr } = spawnSync(program, [flag], { encoding: "utf8" });
  return status === 0 ? /\d+(\.\d+)+/.exec(stdout + stderr)?.[0] : undefined;
}
