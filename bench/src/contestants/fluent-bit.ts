import { join } from "node:path";
import type { Settings } from "../workloads/workload.ts";
import { mergeSettings, printedVersion, type Contestant } from "./contestant.ts";

const program = process.env.FLUENT_BIT || "fluent-bit";
const SERVICE = { flush: 0.1, grace: 1, log_level: "warn" };
const PARSERS_FILE = "parsers.conf";

function section(name: string, ...settings: (Settings | undefined)[]): string {
  const lines = mergeSettings(settings).map(([key, value]) => `    ${key} ${value}\n`);
  return `[${name}]\n${lines.join("")}`;
}

export const fluentBit: Contestant = {
  id: "fluent-bit",
  language: "fluentBit",
  installHint: "put fluent-bit on PATH or set FLUENT_BIT",
  version: () => printedVersion(program, "--version"),
  config(stages, { stateDir }) {
    const parts = stages.flatMap((stage) => stage.fluentBit ?? []);
    const parsers = { parsers_file: join(stateDir, PARSERS_FILE) };
    return [
      section("SERVICE", SERVICE, parsers, ...parts.map((part) => part.SERVICE)),
      section("INPUT", ...parts.map((part) => part.INPUT)),
      ...parts.flatMap((part) => part.FILTER ?? []).map((filter) => section("FILTER", filter)),
      section("OUTPUT", ...parts.map((part) => part.OUTPUT)),
    ].join("");
  },
  otherFiles(stages) {
    const parsers = stages.flatMap((stage) => stage.fluentBit?.PARSER ?? []);
    return { [PARSERS_FILE]: parsers.map((parser) => section("PARSER", parser)).join("") };
  },
  command: (configFile) => [program, "-c", configFile],
};
