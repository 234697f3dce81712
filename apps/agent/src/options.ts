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
  command
    .option("-f, --conf-file <file>", "the config; later files override earlier ones", collect)
    .option("-n, --name <name>", "the agent; needed only if the config holds several")
    .option("-u, --conf-uri <url>", "a config from a URL, which overrides the files", collect);
  return withProvider(command);
}

export function withProvider(command: Command): Command {
  return command
    .option("-z, --zkConnString <servers>", "the ZooKeeper that holds the config, such as zk1:2181,zk2:2181")
    .option("-p, --zkBasePath <path>", "the node above the agent's own (default: /flume)")
    .option("--conf-provider <type>", "a config provider other than ZooKeeper")
    .option("--conf-option <key=value>", "a key of the provider", collect)
    .option("--conf-user <user>", "for a URL or a provider")
    .option("--conf-password <password>", "for a URL or a provider");
}

export function exitWith(code: number): void {
  process.exitCode = code;
}

export function collect(value: string, earlier: readonly string[] = []): string[] {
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
