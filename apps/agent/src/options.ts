// Options and argument types that several commands share.

import { InvalidArgumentError, type Command } from "commander";

export const PLUGINS_PATH = [
  "--plugins-path <dirs>",
  "more folders that hold plugin packages, separated by colons",
] as const;
export const STATE_DIR = [
  "--state-dir <dir>",
  "where state goes that the config gives no place for (default: ~/.local/state/millrace)",
] as const;

export function withConfig(command: Command): Command {
  return command
    .option("-f, --conf-file <file>", "the config; later files override earlier ones", collect)
    .option("-n, --name <name>", "the agent; needed only if the config holds several")
    .option("-u, --conf-uri <url>", "a config from a URL, which overrides the files", collect)
    .option("--conf-user <user>", "for that URL")
    .option("--conf-password <password>", "for that URL");
}

export function exitWith(code: number): void {
  process.exitCode = code;
}

function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It must be a whole number above 0.");
  return Number(text);
}

export function seconds(text: string): number {
  if (!/^\d{1,6}(\.\d+)?$/.test(text)) throw new InvalidArgumentError("It must be a number of seconds.");
  return Number(text);
}
