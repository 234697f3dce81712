import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { Agent, describeError, formatProblem, loadConfig, type LogLevel } from "@millrace/core";
import type { SplitArguments } from "./java-arguments.ts";
import { createLogWriter, levelOfRootLogger, type LogOptions } from "./log-output.ts";
import { findInstalledPlugins } from "./plugin-folders.ts";
import { claimStateDirectory, stateDirectoryFor } from "./state-directory.ts";

export interface AgentFlags {
  readonly name?: string;
  readonly confFile: readonly string[];
  readonly conf?: string;
  readonly classpath?: string;
  readonly pluginsPath?: string;
  readonly stateDir?: string;
  readonly drainTimeout: number;
  readonly dryrun?: boolean;
  readonly logLevel?: LogOptions["level"];
  readonly logFormat: LogOptions["format"];
}

/** Runs an agent until it is told to stop, and returns the exit code. */
export async function runAgent(flags: AgentFlags, java: SplitArguments): Promise<number> {
  const level = flags.logLevel ?? levelOfRootLogger(java.system.get("flume.root.logger")) ?? "info";
  const log = createLogWriter({ level, format: flags.logFormat });
  const say = (severity: LogLevel, message: string) => log(severity, "agent", message);
  for (const notice of ignoredForJava(flags, java)) say("warn", notice);

  const registry = findInstalledPlugins(flags.pluginsPath);
  const files = await Promise.all(
    flags.confFile.map(async (name) => ({ name, content: await readConfig(name) })),
  );
  const { plan, problems } = await loadConfig({
    files,
    name: flags.name,
    registry,
    env: process.env,
    system: java.system,
  });
  for (const problem of problems) {
    if (flags.logFormat === "json")
      log(problem.severity === "error" ? "error" : "warn", "config", formatProblem(problem));
    else console.error(formatProblem(problem));
  }
  if (!plan) return 1;
  if (flags.dryrun) return 0;

  const configPath = resolve(flags.confFile[0]!);
  const stateDirectory = stateDirectoryFor(flags.stateDir, plan.name, configPath);
  for (const orphan of await claimStateDirectory(stateDirectory, configPath)) {
    say(
      "warn",
      `${orphan} holds the state of an agent ${plan.name} whose config is gone. If it was moved here, stop this agent and replace ${stateDirectory} with that directory`,
    );
  }

  const stop = listenForStop((error) =>
    say(
      "error",
      `stopping after an unexpected error: ${error instanceof Error ? error.stack : describeError(error)}`,
    ),
  );
  const agent = await Agent.start(plan, { registry, stateDirectory, log });
  void agent.started.then(() => say("info", `${plan.name} is running, with its state in ${stateDirectory}`));
  const isClean = await Promise.race([stop.requested, agent.finished.then(() => true)]);

  say("info", "stopping");
  const { lostEvents } = await agent.stop({ drainMs: flags.drainTimeout * 1000, signal: stop.hurried });
  if (lostEvents > 0) say("error", `stopped; ${lostEvents} events could be neither delivered nor saved`);
  else say("info", "stopped");
  return isClean && lostEvents === 0 ? 0 : 1;
}

async function readConfig(path: string): Promise<Buffer> {
  return readFile(path).catch((cause: unknown) => {
    throw new Error(`cannot read the config ${path}`, { cause });
  });
}

/** The first signal asks for a stop, and a second for one with no drain. A plugin's stray error is a stop too. */
function listenForStop(onError: (error: unknown) => void): {
  requested: Promise<boolean>;
  hurried: AbortSignal;
} {
  const hurry = new AbortController();
  let firstSignalAt: number | undefined;
  // Keeps the process alive even when no component has anything open.
  setInterval(() => {}, 2 ** 31 - 1);
  const requested = new Promise<boolean>((request) => {
    for (const signal of ["SIGTERM", "SIGINT"]) {
      process.on(signal, () => {
        // A launcher that forwards a terminal's signal makes it arrive twice at once.
        if (performance.now() - (firstSignalAt ??= performance.now()) > 200) hurry.abort();
        request(true);
      });
    }
    process.on("uncaughtException", (error) => {
      onError(error);
      request(false);
    });
  });
  return { requested, hurried: hurry.signal };
}

function ignoredForJava({ conf, classpath }: AgentFlags, { jvmFlags, system }: SplitArguments): string[] {
  const environmentScript = conf && join(conf, "flume-env.sh");
  return [
    jvmFlags.length > 0 && `ignoring JVM flags: ${jvmFlags.map((flag) => flag.split("=")[0]).join(" ")}`,
    classpath && "ignoring --classpath: plugins are npm packages",
    environmentScript &&
      existsSync(environmentScript) &&
      `ignoring ${environmentScript}, which sets up a JVM`,
    system.has("flume.monitoring.type") && "ignoring -Dflume.monitoring.type: counters are not served",
  ].filter((notice) => typeof notice === "string" && notice !== "") as string[];
}
