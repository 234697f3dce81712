import { existsSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import {
  Agent,
  createLogger,
  describeError,
  formatProblem,
  loadConfig,
  redact,
  type AgentPlan,
  type LogWriter,
  type Problem,
} from "@millrace/core";
import { chooseAddress } from "./admin/address.ts";
import type { ConfigFlags, ReadFile } from "./config-files.ts";
import { openConfig } from "./config-source.ts";
import { ConfigWatch, describeFailing } from "./config-watch.ts";
import type { SplitArguments } from "./java-arguments.ts";
import { createLogWriter, levelOfRootLogger, type LogOptions } from "./log-output.ts";
import { collectOldGarbage } from "./old-garbage.ts";
import { findInstalledPlugins } from "./plugin-folders.ts";
import { findState } from "./state-directory.ts";
import { listenForStop } from "./stop-signals.ts";

const POLL_SECONDS = { file: 2, url: 300 };

export interface AgentFlags extends ConfigFlags {
  readonly conf?: string;
  readonly classpath?: string;
  readonly pluginsPath?: string;
  readonly stateDir?: string;
  readonly admin?: string;
  readonly drainTimeout: number;
  readonly reloadConf: boolean;
  readonly pollInterval?: number;
  readonly dryrun?: boolean;
  readonly logLevel?: LogOptions["level"];
  readonly logFormat: LogOptions["format"];
}

/** Runs an agent until it is told to stop or its input ends, and returns the exit code. */
export async function runAgent(flags: AgentFlags, java: SplitArguments): Promise<number> {
  const level = flags.logLevel ?? levelOfRootLogger(java.system.get("flume.root.logger")) ?? "info";
  const write = createLogWriter({ level, format: flags.logFormat });
  const log = createLogger(write, "agent");
  for (const notice of ignoredForJava(flags, java)) log.warn(notice);
  // Flume has this directory on its class path, so users keep other systems' files there for plugins to find.
  if (flags.conf) process.env.FLUME_CONF_DIR = flags.conf;
  const address = chooseAddress(flags.admin, java.system, log.warn);

  const config = await openConfig(flags, log);
  const registry = findInstalledPlugins(flags.pluginsPath);
  const secrets = new Set<string>();
  async function planOf(
    files: readonly ReadFile[],
    name: string | undefined,
  ): Promise<AgentPlan | undefined> {
    const { plan, problems } = await loadConfig({
      files,
      name,
      registry,
      env: process.env,
      system: java.system,
    });
    reportProblems(problems, flags.logFormat, write);
    for (const secret of plan?.secrets ?? []) secrets.add(secret);
    if (plan)
      await config
        .backUp(files)
        .catch((error: unknown) => log.warn(`cannot back up the config: ${describeError(error)}`));
    return plan;
  }

  const files = await config.read(log.warn);
  let plan = await planOf(files, flags.name);
  const lastGood = plan || flags.dryrun ? undefined : await config.lastGood?.();
  if (lastGood) {
    log.error(`the config has errors; starting from the last good one, ${lastGood[0]!.name}`);
    plan = await planOf(lastGood, flags.name);
  }
  if (!plan || flags.dryrun) return plan ? 0 : 1;
  const state = await findState(flags.stateDir, plan.name, config.identity, files[0]!.content);
  const stateDirectory = state.directory;
  await state.record(files[0]!.content);
  for (const { directory, path } of state.namesakes) {
    log.warn(
      `starting with no state. If this is the agent ${plan.name} that ran ${path}, stop it and replace ${stateDirectory} with ${directory}, keeping config.json`,
    );
  }

  const stop = listenForStop((error) =>
    log.error(
      redact(
        `stopping after an unexpected error: ${error instanceof Error ? error.stack : inspect(error)}`,
        secrets,
      ),
    ),
  );
  collectOldGarbage();
  const serveAdmin = address && (await import("./admin/listener.ts")).serveAdmin;
  const agent = await Agent.start(plan, { registry, stateDirectory, log: write });
  const [stopping, stopped] = [new AbortController(), new AbortController()];
  const adminLog = createLogger(write, "admin");
  const admin = serveAdmin?.(
    { agent, address: address!, registry, stateDirectory, log: adminLog },
    stopped.signal,
  );
  async function planAgain(changed: readonly ReadFile[]): Promise<AgentPlan | undefined> {
    await state.record(changed[0]!.content);
    return planOf(changed, plan!.name);
  }
  const watch = new ConfigWatch({ agent, config, planOf: planAgain, log, stopping: stopping.signal }, files);
  const pollSeconds = flags.pollInterval ?? POLL_SECONDS[config.isRemote ? "url" : "file"];
  if (flags.reloadConf) void watch.follow(pollSeconds * 1000);
  process.on("SIGHUP", () => watch.ask());
  void agent.started.then(() =>
    log.info(
      [`${plan!.name} is running, with its state in ${stateDirectory}`, ...describeFailing(agent)].join("; "),
    ),
  );

  const isOrderly = await Promise.race([stop.requested, agent.finished.then(() => undefined)]);
  stopping.abort();
  log.info("stopping");
  void config.close?.().catch((error: unknown) => log.warn(describeError(error)));
  const { lostEvents } = await agent.stop({ drainMs: flags.drainTimeout * 1000, signal: stop.hurried });
  stopped.abort();
  await admin;
  if (lostEvents > 0) log.error(`stopped; ${lostEvents} events could be neither delivered nor saved`);
  else log.info("stopped");
  // An agent that ends by itself answers for its components, as any filter in a pipeline does.
  const isClean = isOrderly ?? agent.status().every(({ state }) => state !== "failed");
  return isClean && lostEvents === 0 ? 0 : 1;
}

function reportProblems(problems: readonly Problem[], format: LogOptions["format"], write: LogWriter): void {
  for (const problem of problems) {
    if (format === "json")
      write(problem.severity === "error" ? "error" : "warn", "config", formatProblem(problem));
    else console.error(formatProblem(problem));
  }
}

function ignoredForJava({ conf, classpath }: AgentFlags, { jvmFlags, system }: SplitArguments): string[] {
  const notices: string[] = [];
  const script = conf && join(conf, "flume-env.sh");
  if (jvmFlags.length > 0)
    notices.push(`ignoring JVM flags: ${jvmFlags.map((flag) => flag.split("=")[0]).join(" ")}`);
  if (classpath) notices.push("ignoring --classpath: plugins are npm packages");
  if (script && existsSync(script)) notices.push(`ignoring ${script}, which sets up a JVM`);
  if ([...system.keys()].some((name) => /^(javax\.net|flume)\.ssl\./.test(name))) {
    notices.push("ignoring -Djavax.net.ssl and -Dflume.ssl properties: give each component its own TLS keys");
  }
  return notices;
}
