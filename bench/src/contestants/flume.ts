import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Settings, Stage } from "../workloads/workload.ts";
import { mergeSettings, printedVersion, type Contestant } from "./contestant.ts";

const WIRING = { sources: "s", channels: "c", sinks: "k", "sources.s.channels": "c", "sinks.k.channel": "c" };
const libDir = process.env.FLUME_HOME ? join(process.env.FLUME_HOME, "lib") : "";

function properties(settings: (Settings | undefined)[]): string {
  return mergeSettings([WIRING, ...settings])
    .map(([key, value]) => `a.${key} = ${value}\n`)
    .join("");
}

export const untunedConfig = (stages: Stage[]) => properties(stages.map((stage) => stage.flume));

export const flumeUntuned: Contestant = {
  id: "flume-untuned",
  language: "flume",
  installHint: "set FLUME_HOME and put java on PATH",
  version() {
    if (!existsSync(libDir)) return undefined;
    const flume = /flume-ng-node-(\S+)\.jar/.exec(readdirSync(libDir).join("\n"))?.[1];
    const java = printedVersion("java", "-version");
    return flume && java && `${flume} on Java ${java}`;
  },
  config: untunedConfig,
  command(configFile) {
    const main = "org.apache.flume.node.Application";
    return ["java", "-Xmx1g", "-cp", join(libDir, "*"), main, "-n", "a", "-f", configFile];
  },
};

export const flumeTuned: Contestant = {
  ...flumeUntuned,
  id: "flume-tuned",
  config: (stages) => properties(stages.flatMap((stage) => [stage.flume, stage.flumeTuning])),
};
