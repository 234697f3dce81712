import { readFileSync } from "node:fs";
import { describeError } from "@millrace/core";
import { Command, InvalidArgumentError, Option } from "commander";
import { runAgent, type AgentFlags } from "./agent-command.ts";
import { splitJavaArguments } from "./java-arguments.ts";
import { LOG_FORMATS, LOG_LEVELS } from "./log-output.ts";

export async function main(commandLine: readonly string[]): Promise<never> {
  const java = splitJavaArguments(commandLine);
  const { version } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8")) as {
    version: string;
  };
  let exitCode = 0;

  const program = new Command("millrace")
    .description("Collects logs and events, and runs Apache Flume's configs.")
    .version(version)
    .showHelpAfterError("(add --help for usage)");

  program
    .command("agent")
    .alias("node")
    .description("run an agent until SIGTERM or SIGINT")
    .option("-n, --name <name>", "the agent to run; needed only if the config holds several")
    .requiredOption("-f, --conf-file <file>", "the config; later files override earlier ones", collect)
    .option("-c, --conf <dir>", "Flume's config directory; nothing in it is needed")
    .option("-C, --classpath <path>", "ignored")
    .option("--plugins-path <dirs>", "more folders that hold plugin packages, separated by colons")
    .option(
      "--state-dir <dir>",
      "where state goes that the config gives no place for (default: ~/.local/state/millrace)",
    )
    .option("--drain-timeout <seconds>", "how long a stop waits for channels to empty", seconds, 10)
    .option("-d, --dryrun", "check the config and exit")
    .option("--no-reload-conf", "do not watch the config for changes")
    .addOption(new Option("--log-level <level>", "also set by -Dflume.root.logger=LEVEL").choices(LOG_LEVELS))
    .addOption(
      new Option("--log-format <format>", "how log lines are written").choices(LOG_FORMATS).default("text"),
    )
    .addHelpText(
      "after",
      "\n-Dname=value sets a property for ${sys:name}. JVM flags such as -Xmx are ignored.",
    )
    .action(async (flags: AgentFlags) => void (exitCode = await runAgent(flags, java)));

  program
    .command("version")
    .description("print the version")
    .action(() => console.log(`Millrace ${version}`));

  try {
    await program.parseAsync(java.rest, { from: "user" });
  } catch (error) {
    console.error(`millrace: ${describeError(error)}`);
    exitCode = 1;
  }
  // A plugin that left something open must not keep the process, but what was printed must get out.
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write("", done))),
  );
  process.exit(exitCode);
}

function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

function seconds(text: string): number {
  if (!/^\d{1,6}(\.\d+)?$/.test(text)) throw new InvalidArgumentError("It must be a number of seconds.");
  return Number(text);
}
