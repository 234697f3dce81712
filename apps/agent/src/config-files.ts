import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { describeError, makeDirectory, replaceFile, unlessMissing, type ConfigFile } from "@millrace/core";

const LARGEST_BYTES = 16 * 1024 * 1024;
const FETCH_TIMEOUT_MS = 30_000;

export interface ConfigFlags {
  readonly name?: string;
  readonly confFile?: readonly string[];
  readonly confUri?: readonly string[];
  readonly confUser?: string;
  readonly confPassword?: string;
  readonly backupDirectory?: string;
}

export type ReadFile = ConfigFile & { readonly content: Buffer };

/** The files and URLs that make up a config, later ones overriding earlier ones. */
export class ConfigFiles {
  readonly #flags: ConfigFlags;
  readonly #locations: readonly (string | URL)[];

  constructor(flags: ConfigFlags) {
    this.#flags = flags;
    this.#locations = [...(flags.confFile ?? []), ...(flags.confUri ?? [])].map(locate);
    if (this.#locations.length === 0) throw new Error("give the config with -f FILE (--conf-file) or -u URL");
  }

  /** The first one's absolute path or URL, by which the agent's state is known. */
  get identity(): string {
    const [first] = this.#locations;
    return typeof first === "string" ? resolve(first) : nameOf(first!);
  }

  get isRemote(): boolean {
    return this.#locations.some((location) => location instanceof URL);
  }

  /** With `onFallback`, a URL that cannot be had is read from its backup, if there is one. */
  read(onFallback?: (message: string) => void): Promise<ReadFile[]> {
    return Promise.all(
      this.#locations.map(async (location, index) => {
        const name = nameOf(location);
        try {
          const content =
            typeof location === "string" ? await readFile(location) : await this.#fetch(location);
          if (content.length > LARGEST_BYTES) throw new Error("it is larger than 16 MiB");
          return { name, content };
        } catch (cause) {
          const backup = onFallback && this.#backupOf(index);
          const content = backup && (await unlessMissing(readFile(backup)));
          if (!content) throw new Error(`cannot read the config ${name}`, { cause });
          onFallback(`cannot read ${name}, so ${backup} is used: ${describeError(cause)}`);
          return { name, content };
        }
      }),
    );
  }

  /** Keeps a copy of each URL's content, if a backup directory is given. Call it only with a good config. */
  async backUp(files: readonly ReadFile[]): Promise<void> {
    for (const [index, { content }] of files.entries()) {
      const backup = this.#backupOf(index);
      if (backup) await makeDirectory(this.#flags.backupDirectory!).then(() => replaceFile(backup, content));
    }
  }

  #backupOf(index: number): string | undefined {
    const { backupDirectory, name = "agent" } = this.#flags;
    if (!backupDirectory || typeof this.#locations[index] === "string") return undefined;
    return join(backupDirectory, backupName(name, index));
  }

  async #fetch(location: URL): Promise<Buffer> {
    const {
      confUser = decodeURIComponent(location.username),
      confPassword = decodeURIComponent(location.password),
    } = this.#flags;
    const headers: Record<string, string> = confUser
      ? { authorization: `Basic ${Buffer.from(`${confUser}:${confPassword}`).toString("base64")}` }
      : {};
    const response = await fetch(nameOf(location) + location.search, {
      headers,
      signal: AbortSignal.timeout(FETCH_TIMEOUT_MS),
    });
    if (!response.ok) throw new Error(`the server answered ${response.status} ${response.statusText}`);
    const chunks: Uint8Array[] = [];
    let bytes = 0;
    for await (const chunk of response.body ?? []) {
      chunks.push(chunk);
      if ((bytes += chunk.length) > LARGEST_BYTES) break;
    }
    return Buffer.concat(chunks);
  }
}

export function backupName(agent: string, index = 0): string {
  return `.${encodeURIComponent(agent)}${index > 0 ? `.${index}` : ""}.properties`;
}

export function areSame(a: readonly ReadFile[], b: readonly ReadFile[]): boolean {
  return a.every(({ content }, index) => content.equals(b[index]!.content));
}

function locate(text: string): string | URL {
  if (/^file:/i.test(text)) return fileURLToPath(text);
  if (!/^https?:\/\//i.test(text)) return text;
  if (!URL.canParse(text)) throw new Error("the config's URL is not valid");
  return new URL(text);
}

/** A URL is shown without its password and query, which may hold a token. */
function nameOf(location: string | URL): string {
  return typeof location === "string" ? location : location.origin + location.pathname;
}
