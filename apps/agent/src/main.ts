import { readFileSync } from "node:fs";
import { describeError, errorCode, sleep } from "@millrace/core";
import { Command, Option } from "commander";
import { runAgent, type AgentFlags } from "./agent-command.ts";
import type { AvroClientFlags } from "./avro-client-command.ts";
import type { ChannelAction, ChannelFlags } from "./channel-command.ts";
import type { ConfigCommandFlags } from "./config-command.ts";
import type { DeadLetterAction, DeadLetterFlags } from "./dead-letters-command.ts";
import { splitJavaArguments, type SplitArguments } from "./java-arguments.ts";
import { LOG_FORMATS, LOG_LEVELS } from "./log-output.ts";
import {
  collect,
  count,
  exitWith,
  PLUGINS_PATH,
  seconds,
  STATE_DIR,
  withConfig,
  withProvider,
} from "./options.ts";
import type { AddFlags, RemoveFlags } from "./plugins/install.ts";
import type { ScaffoldFlags } from "./plugins/scaffold.ts";
import type { ShowFlags } from "./plugins/show.ts";
import type { ValidateFlags } from "./validate-command.ts";
import { addWatchCommands } from "./watch-commands.ts";

/** A log that nobody reads must not keep a stopped agent. */
const LAST_LOG_MS = 2000;

const DEAD_LETTER_ACTIONS: Record<DeadLetterAction, string> = {
  list: "list them, a line for each run with one cause",
  show: "print each as a line of JSON",
  replay: "put them back where they left the flow",
  purge: "delete them",
};

const CHANNEL_ACTIONS: Record<ChannelAction, string> = {
  inspect: "say how many events are pending, and where",
  verify: "read every record and check it",
  dump: "print each pending event as a line of JSON",
};

export async function main(commandLine: readonly string[]): Promise<never> {
  const java = splitJavaArguments(commandLine);
  const { version } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8")) as {
    version: string;
  };
  const program = new Command("millrace")
    .description("Collects logs and events, and runs Apache Flume's configs.")
    .version(version)
    .showHelpAfterError("(add --help for usage)");
  addAgentCommand(program, java);
  addValidateCommand(program, java);
  addWatchCommands(program, java);
  addDeadLetterCommands(program, java);
  addChannelCommands(program);
  addConfigCommands(program, java);
  addPluginCommands(program, java);
  addAvroClientCommand(program);
  program
    .command("version")
    .description("print the version")
    .action(() => console.log(`Millrace ${version}`));

  // A reader such as `head` may leave early.
  process.stdout.on("error", () => {});
  try {
    await program.parseAsync(java.rest, { from: "user" });
  } catch (error) {
    if (errorCode(error) !== "EPIPE") console.error(`millrace: ${describeError(error)}`);
    process.exitCode = 1;
  }
  // A plugin that left something open must not keep the process, but what was printed must get out.
  const flushed = (stream: NodeJS.WriteStream) => new Promise((done) => stream.write("", done));
  await flushed(process.stdout);
  await Promise.race([flushed(process.stderr), sleep(LAST_LOG_MS)]);
  process.exit();
}

function addAgentCommand(program: Command, java: SplitArguments): void {
  withConfig(program.command("agent").alias("node"))
    .description("run an agent until SIGTERM or SIGINT, or until its input ends")
    .option(
      "-b, --backup-directory <dir>",
      "keep a copy of a config from a URL or a provider, to start from when that is down",
    )
    .option("--no-reload-conf", "reload the config only on SIGHUP, and not when it changes")
    .option(
      "-i, --poll-interval <seconds>",
      "how often to look for a change (default: 2, or 300 for a URL)",
      seconds,
    )
    .option(...PLUGINS_PATH)
    .option(...STATE_DIR)
    .option("--admin <host:port>", "serve metrics, health and the console there, and allow top and tap")
    .option("--drain-timeout <seconds>", "how long a stop waits for channels to empty", seconds, 10)
    .addOption(new Option("--log-level <level>", "also set by -Dflume.root.logger=LEVEL").choices(LOG_LEVELS))
    .addOption(
      new Option("--log-format <format>", "how log lines are written").choices(LOG_FORMATS).default("text"),
    )
    .option("-d, --dryrun", "load the config and exit")
    .option("-c, --conf <dir>", "Flume's config directory, which may hold Hadoop's XML files")
    .option("-C, --classpath <path>", "ignored")
    .addHelpText(
      "after",
      "\n-Dname=value sets a property for ${sys:name}. JVM flags such as -Xmx are ignored.",
    )
    .action(async (flags: AgentFlags) => exitWith(await runAgent(flags, java)));
}

function addValidateCommand(program: Command, java: SplitArguments): void {
  withConfig(program.command("validate"))
    .description("check a config and draw its flow, touching none of its paths, commands or hosts")
    .option("--strict", "count warnings as errors")
    .option(...PLUGINS_PATH)
    .action(async (flags: ValidateFlags) =>
      exitWith(await (await import("./validate-command.ts")).validate(flags, java)),
    );
}

function addDeadLetterCommands(program: Command, java: SplitArguments): void {
  const parent = program
    .command("dead-letters")
    .description("handle the events that were rejected or matched no route");
  for (const [action, description] of Object.entries(DEAD_LETTER_ACTIONS) as [DeadLetterAction, string][]) {
    const command = withConfig(parent.command(action))
      .description(description)
      .argument("[ids...]", "such as r7, u10-19, rejected or unrouted")
      .option(...STATE_DIR)
      .action(async (ids: string[], flags: DeadLetterFlags) => {
        exitWith(await (await import("./dead-letters-command.ts")).runDeadLetters(action, ids, flags, java));
      });
    if (action === "purge") command.option("--all", "every dead letter");
  }
}

function addChannelCommands(program: Command): void {
  const parent = program
    .command("channel")
    .description("read a channel's files, or Flume's, and change nothing");
  for (const [action, description] of Object.entries(CHANNEL_ACTIONS) as [ChannelAction, string][]) {
    const command = parent
      .command(action)
      .description(description)
      .argument("<dirs...>", "its dataDirs and checkpointDir, a folder above them, or a state directory")
      .option("--json", action === "dump" ? "the default" : "print JSON")
      .option(...PLUGINS_PATH)
      .addHelpText("after", "\nExits with 1 if it meets damage, and with 2 if it cannot read the channel.")
      .action(async (dirs: string[], flags: ChannelFlags) =>
        exitWith(await (await import("./channel-command.ts")).runChannel(action, dirs, flags)),
      );
    if (action !== "dump") continue;
    command
      .addOption(new Option("--raw", "print only the bodies, a line each").conflicts("json"))
      .option("--limit <count>", "stop after this many events", count);
  }
}

function addConfigCommands(program: Command, java: SplitArguments): void {
  const parent = program
    .command("config")
    .description("store and fetch configs in ZooKeeper or another provider");
  const strict = ["--strict", "count warnings as errors"] as const;
  withProvider(parent.command("push"))
    .description("validate a config, and store it for every agent of its name")
    .requiredOption("-f, --conf-file <file>", "the config", collect)
    .option("-n, --name <name>", "the agent; needed only if the config holds several")
    .option(...strict)
    .option(...PLUGINS_PATH)
    .action(async (flags: ConfigCommandFlags) =>
      (await import("./config-command.ts")).pushConfig(flags, java),
    );
  withProvider(parent.command("pull"))
    .description("print an agent's config")
    .requiredOption("-n, --name <name>", "the agent")
    .option("-o, --output <file>", "validate it, and save it there instead")
    .option(...strict)
    .option(...PLUGINS_PATH)
    .action(async (flags: ConfigCommandFlags & { name: string }) =>
      (await import("./config-command.ts")).pullConfig(flags, java),
    );
}

function addPluginCommands(program: Command, java: SplitArguments): void {
  const parent = program.command("plugins").description("list, install, document and write plugins");
  const dir = ["--dir <dir>", "the plugin folder (default: ~/.local/share/millrace/plugins)"] as const;
  const from = ["--from <dir>", "take Millrace's own packages from this folder of tarballs"] as const;
  parent
    .command("list")
    .description("list the types that a config can name")
    .option(...PLUGINS_PATH)
    .action(async (flags: ShowFlags) => (await import("./plugins/show.ts")).listPlugins(flags));
  parent
    .command("docs")
    .description("print a type's keys")
    .argument("<type>", "a type, or a plugin's package name or path")
    .option("--kind <kind>", "such as source or sink, if several kinds have the type")
    .option(...PLUGINS_PATH)
    .action(async (type: string, flags: ShowFlags) =>
      (await import("./plugins/show.ts")).printDocs(type, flags),
    );
  withConfig(parent.command("add"))
    .description("install plugins with npm, or with -f, those of Millrace's own that a config lacks")
    .argument("[specs...]", "package names, tarballs, folders or git URLs")
    .option(...dir)
    .option(...from)
    .option(...PLUGINS_PATH)
    .action(async (specs: string[], flags: AddFlags) =>
      (await import("./plugins/install.ts")).addPlugins(specs, flags, java),
    );
  parent
    .command("remove")
    .description("remove plugins that were added")
    .argument("<packages...>")
    .option(...dir)
    .action(async (names: string[], flags: RemoveFlags) =>
      (await import("./plugins/install.ts")).removePlugins(names, flags),
    );
  parent
    .command("new")
    .description("write a new plugin package in TypeScript")
    .argument("<name>", "its package name")
    .addOption(
      new Option("--kind <kind>", "what it is")
        .choices(["source", "channel", "sink", "interceptor"])
        .makeOptionMandatory(),
    )
    .option(...from)
    .action(async (name: string, flags: ScaffoldFlags) =>
      (await import("./plugins/scaffold.ts")).scaffold(name, flags),
    );
}

function addAvroClientCommand(program: Command): void {
  program
    .command("avro-client")
    .description("send each line of a file, a directory or standard input to an agent")
    .option("-H, --host <host>", "the host of an avro source")
    .option("-p, --port <port>", "its port")
    .option("-P, --rpcProps <file>", "Flume's client properties, instead of a host and a port")
    .option("-F, --filename <file>", "the file to send")
    .addOption(
      new Option("--dirname <dir>", "send its files, and rename each to NAME.COMPLETED").conflicts(
        "filename",
      ),
    )
    .option("-R, --headerFile <file>", "properties to set as headers on every event")
    .option("-c, --conf <dir>", "ignored")
    .option("-C, --classpath <path>", "ignored")
    .action(async (flags: AvroClientFlags) =>
      (await import("./avro-client-command.ts")).runAvroClient(flags),
    );
}
