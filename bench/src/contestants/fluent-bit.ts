import type { Stage } from "../workloads/workload.ts";
import { mergeSettings, printedVersion, type Contestant } from "./contestant.ts";

const program = process.env.FLUENT_BIT || "fluent-bit";
const SECTIONS = ["SERVICE", "INPUT", "FILTER", "OUTPUT"] as const;
const COMMON: Stage["fluentBit"] = { SERVICE: { flush: 0.1, grace: 1, log_level: "warn" } };

export const fluentBit: Contestant = {
  id: "fluent-bit",
  language: "fluentBit",
  installHint: "put fluent-bit on PATH or set FLUENT_BIT",
  version: () => printedVersion(program, "--version"),
  config(stages) {
    const parts = [COMMON, ...stages.map((stage) => stage.fluentBit)];
    return SECTIONS.map((section) => {
      const settings = mergeSettings(parts.map((part) => part?.[section]));
      const body = settings.map(([key, value]) => `    ${key} ${value}\n`).join("");
      return body && `[${section}]\n${body}`;
    }).join("");
  },
  command: (configFile) => [program, "-c", configFile],
};
