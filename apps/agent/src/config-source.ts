import type { Logger } from "@millrace/core";
import { ConfigFiles, type ConfigFlags, type ReadFile } from "./config-files.ts";

/** Where a command gets its config from: files and URLs, or a provider. */
export interface ConfigSource {
  /** What the agent's state is known by. */
  readonly identity: string;
  readonly isRemote: boolean;
  /** `onFallback` is given at an agent's start, when a backup may stand in for what cannot be had. */
  read(onFallback?: (message: string) => void): Promise<ReadFile[]>;
  /** Call it only with a good config. */
  backUp(files: readonly ReadFile[]): Promise<void>;
  /** What to start from if the config has errors. */
  lastGood?(): Promise<ReadFile[] | undefined>;
  watch?(onChange: () => void): void;
  close?(): Promise<void>;
}

export interface ProviderFlags extends ConfigFlags {
  readonly zkConnString?: string;
  readonly zkBasePath?: string;
  readonly confProvider?: string;
  readonly confOption?: readonly string[];
  readonly pluginsPath?: string;
  readonly stateDir?: string;
  readonly reloadConf?: boolean;
  readonly dryrun?: boolean;
}

const TO_STDERR: Logger = { debug() {}, info() {}, warn: console.error, error: console.error };

export async function openConfig(flags: ProviderFlags, log = TO_STDERR): Promise<ConfigSource> {
  if (flags.zkConnString === undefined && flags.confProvider === undefined) return new ConfigFiles(flags);
  if (flags.confFile || flags.confUri) {
    log.warn("ignoring -z and --conf-provider, since -f or -u is given");
    return new ConfigFiles(flags);
  }
  const { openProvider, ProvidedConfig } = await import("./config-provided.ts");
  if (flags.name === undefined) throw new Error("name the agent with -n, by which its config is found");
  return new ProvidedConfig(await openProvider(flags, log), flags.name, flags);
}
