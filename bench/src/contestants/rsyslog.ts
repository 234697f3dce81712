import { join } from "node:path";
import type { Settings, Stage } from "../workloads/workload.ts";
import { mergeSettings, printedVersion, type Contestant } from "./contestant.ts";

function statement(name: string, ...settings: (Settings | undefined)[]): string {
  const parameters = mergeSettings(settings).map(([key, value]) => `${key}=${JSON.stringify(String(value))}`);
  return `${name}(${parameters.join(" ")})`;
}

export const rsyslog: Contestant = {
  id: "rsyslog",
  language: "rsyslog",
  installHint: "put rsyslogd on PATH",
  version: () => printedVersion("rsyslogd", "-v"),
  config(stages, { stateDir }) {
    const fromStages = (name: Exclude<keyof NonNullable<Stage["rsyslog"]>, "script">, own?: Settings) =>
      statement(name, own, ...stages.map((stage) => stage.rsyslog?.[name]));
    const script = stages.flatMap((stage) => stage.rsyslog?.script ?? []);
    return [
      statement("global", { workDirectory: stateDir, maxMessageSize: "8k", "net.enableDNS": "off" }),
      fromStages("template", { name: "line", type: "string", string: "%rawmsg%\n" }),
      `${fromStages("ruleset", { name: "pipeline" })} {`,
      ...script,
      fromStages("action"),
      "}",
      fromStages("module"),
      fromStages("input", { ruleset: "pipeline" }),
      // The default ruleset, which gets rsyslog's own messages, needs an action too.
      statement("action", { type: "omfile", file: join(stateDir, "internal.log") }),
      "",
    ].join("\n");
  },
  command: (configFile, { stateDir }) => ["rsyslogd", "-n", "-f", configFile, "-i", join(stateDir, "pid")],
};
