// The commands that look at a running agent, and the one that tries a config on a sample.

import { InvalidArgumentError, Option, type Command } from "commander";
import type { StateFlags } from "./find-agent.ts";
import type { SplitArguments } from "./java-arguments.ts";
import { count, exitWith, PLUGINS_PATH, STATE_DIR, withConfig } from "./options.ts";
import type { TapFlags } from "./tap-command.ts";
import type { TestFlags } from "./test-command.ts";
import type { TopFlags } from "./top-command.ts";

const TEST_CLOCK = "2024-01-15T12:00:00Z";

export function addWatchCommands(program: Command, java: SplitArguments): void {
  const ofRunningAgent = (name: string, description: string) =>
    withConfig(program.command(name))
      .description(description)
      .option(...STATE_DIR)
      .addHelpText(
        "after",
        "\nThe agent must run with --admin. If it is the only one that does, -f is not needed.",
      );

  ofRunningAgent("top", "show a running agent's flow, rates and faults")
    .option("--once", "print it once, and exit with 1 if there is a fault")
    .action(async (flags: TopFlags) => exitWith(await (await import("./top-command.ts")).top(flags, java)));

  ofRunningAgent("tap", "print a sample of the events that pass a component of a running agent")
    .argument("<component>", "its name, or such as sink.k1")
    .option("--rate <count>", "the most events a second", count, 10)
    .option("--count <count>", "stop after this many", count)
    .option("--input", "a source's events before its interceptors")
    .option("--json", "print each as a line of JSON")
    .action(async (component: string, flags: TapFlags) =>
      (await import("./tap-command.ts")).tap(component, flags, java),
    );

  ofRunningAgent("console", "print the link to a running agent's web console").action(
    async (flags: StateFlags) => {
      const client = await (await import("./admin/client.ts")).AdminClient.find(flags, java);
      console.log(await client.consoleLink());
    },
  );

  withConfig(program.command("test"))
    .description(
      "print what a source, its interceptors and its selector make of standard input, and start nothing",
    )
    .option("--source <name>", "needed only if the agent has several")
    .option("--path <path>", "the file that the input stands for, or an http source's request path")
    .option("--events", 'take lines such as {"headers":{},"body":""} in place of what the source parses')
    .option("--expect <file>", "compare with this earlier output, and exit with 1 if they differ")
    .addOption(
      new Option("--now <time>", "what the clock shows")
        .default(time(TEST_CLOCK), TEST_CLOCK)
        .argParser(time),
    )
    .option(...PLUGINS_PATH)
    .action(async (flags: TestFlags) =>
      exitWith(await (await import("./test-command.ts")).runTest(flags, java)),
    );
}

function time(text: string): number {
  if (!/^\d{4}-\d\d-\d\d/.test(text) || Number.isNaN(Date.parse(text)))
    throw new InvalidArgumentError(`It must be a time such as ${TEST_CLOCK}.`);
  return Date.parse(text);
}
