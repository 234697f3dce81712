import { readFileSync } from "node:fs";
import { describeError, errorCode } from "@millrace/core";
import { parseArguments } from "./cli/arguments.ts";
import { generalHelp, toolHelp } from "./cli/help.ts";
import { log } from "./cli/log.ts";
import { expandOptionsFiles } from "./cli/options-file.ts";
import { runTool } from "./cli/tool.ts";
import { findTool, TOOLS } from "./tools/index.ts";

/** Runs a command line, and resolves to its exit code. */
export async function main(argv: readonly string[]): Promise<number> {
  // Other users can read a process's arguments, and these may hold a password.
  process.title = "millrace-sql";
  process.stdout.on("error", (error) => {
    if (errorCode(error) !== "EPIPE") log.error(describeError(error));
    process.exit(1);
  });
  try {
    const [name, ...words] = expandOptionsFiles(argv);
    if (name === undefined || /^(help|--?help|-h)$/.test(name)) {
      process.stdout.write(words[0] ? toolHelp(await findTool(words[0])) : generalHelp(TOOLS));
      return name === undefined ? 1 : 0;
    }
    if (/^-{0,2}version$/.test(name)) {
      const manifest = readFileSync(new URL("../package.json", import.meta.url), "utf8");
      console.log(`millrace-sql ${(JSON.parse(manifest) as { version: string }).version}`);
      return 0;
    }
    const tool = await findTool(name);
    const args = parseArguments(tool, words);
    if (args.has("help")) process.stdout.write(toolHelp(tool));
    else await runTool(tool, args);
    return 0;
  } catch (error) {
    log.error(describeError(error));
    return 1;
  }
}
