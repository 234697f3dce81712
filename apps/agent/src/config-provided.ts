import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import {
  configure,
  describeError,
  makeDirectory,
  replaceFile,
  sleep,
  unlessMissing,
  type ConfigProvider,
  type Logger,
} from "@millrace/core";
import { backupName, type ReadFile } from "./config-files.ts";
import type { ConfigSource, ProviderFlags } from "./config-source.ts";
import { findInstalledPlugins } from "./plugin-folders.ts";
import { findState } from "./state-directory.ts";

const RETRY_MS = 1000;

/** The provider that the flags name. Flume's `-z` and `-p` stand for the `zookeeper` provider and two of its keys. */
export async function openProvider(flags: ProviderFlags, log: Logger): Promise<ConfigProvider> {
  const {
    zkConnString,
    zkBasePath,
    confProvider = "zookeeper",
    confUser,
    confPassword,
    confOption = [],
  } = flags;
  if (zkConnString === undefined && flags.confProvider === undefined)
    throw new Error("give ZooKeeper's servers with -z, or another provider with --conf-provider");
  const named = { servers: zkConnString, basePath: zkBasePath, user: confUser, password: confPassword };
  const keys = Object.entries(named).filter((entry): entry is [string, string] => entry[1] !== undefined);
  for (const option of confOption) {
    const [, key, value] = /^([^=]+)=(.*)$/s.exec(option) ?? [];
    if (key === undefined) throw new Error("--conf-option must be KEY=VALUE");
    keys.push([key, value!]);
  }
  const registry = findInstalledPlugins(flags.pluginsPath);
  const provider = await configure(registry, "config_provider", {
    ...Object.fromEntries(keys),
    type: confProvider,
  });
  const stranger = keys.find(([key]) => !(key in provider.definition.config.shape) && !key.includes("."));
  if (stranger) throw new Error(`the config provider ${confProvider} has no key ${stranger[0]}`);
  return provider.create({ log });
}

/** An agent's config from a provider, with a copy of the last good one that only its user can read. */
export class ProvidedConfig implements ConfigSource {
  readonly identity: string;
  readonly isRemote = true;
  readonly #provider: ConfigProvider;
  readonly #agent: string;
  readonly #flags: ProviderFlags;

  constructor(provider: ConfigProvider, agent: string, flags: ProviderFlags) {
    this.identity = provider.placeOf(agent);
    this.#provider = provider;
    this.#agent = agent;
    this.#flags = flags;
  }

  /** An agent that has no copy yet, and would follow a change, waits for its config. */
  async read(onFallback?: (message: string) => void): Promise<ReadFile[]> {
    for (let reported; ; await sleep(RETRY_MS)) {
      try {
        const content = await this.#provider.read(this.#agent);
        if (!content?.length) throw new Error("there is none; store one with: millrace config push");
        return [{ name: this.identity, content: Buffer.from(content) }];
      } catch (cause) {
        const error = new Error(`cannot read the config ${this.identity}`, { cause });
        if (!onFallback || this.#flags.dryrun) throw error;
        const message = describeError(error);
        const copy = await this.lastGood();
        if (copy) onFallback(`starting from the last good config, ${copy[0]!.name}: ${message}`);
        if (copy) return copy;
        if (!this.#flags.reloadConf) throw error;
        if (message !== reported) onFallback(`waiting to start: ${(reported = message)}`);
      }
    }
  }

  async lastGood(): Promise<ReadFile[] | undefined> {
    const name = await this.#copyPath();
    const content = await unlessMissing(readFile(name));
    return content && [{ name, content }];
  }

  async backUp([file]: readonly ReadFile[]): Promise<void> {
    if (this.#flags.dryrun || file!.name !== this.identity) return;
    const path = await this.#copyPath(file!.content);
    await makeDirectory(dirname(path));
    await replaceFile(path, file!.content, 0o600);
  }

  watch(onChange: () => void): void {
    this.#provider.watch?.(this.#agent, onChange);
  }

  close(): Promise<void> {
    return this.#provider.close();
  }

  async #copyPath(content?: Uint8Array): Promise<string> {
    const { backupDirectory, stateDir } = this.#flags;
    if (backupDirectory) return join(backupDirectory, backupName(this.#agent));
    const { directory } = await findState(stateDir, this.#agent, this.identity, content);
    return join(directory, "last-good.properties");
  }
}
