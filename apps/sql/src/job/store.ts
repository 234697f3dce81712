// A saved job is a JSON file, NAME.json: its format's version, a random id, the tool, the directory that it runs in,
// its flags by their main names, and its -D properties. The flag `last-value` moves on with each run. It holds no
// password: `P` stands in for one.

import { readdir, readFile, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { errorCode, makeDirectory, replaceFile, syncDirectory, unlessMissing, z } from "@millrace/core";
import { lockFile } from "@millrace/segment-log";
import { decodeText } from "../cli/options-file.ts";

const VERSION = 1;

const schema = z.object({
  id: z.string(),
  tool: z.string(),
  directory: z.string(),
  flags: z.record(z.string(), z.union([z.string(), z.literal(true)])),
  properties: z.record(z.string(), z.string()),
});

export interface Job {
  readonly id: string;
  readonly tool: string;
  readonly directory: string;
  readonly flags: Readonly<Record<string, string | true>>;
  readonly properties: Readonly<Record<string, string>>;
}

export class JobStore {
  readonly #folder: string;

  constructor(folder: string | undefined) {
    const state = process.env["XDG_STATE_HOME"] || join(homedir(), ".local/state");
    this.#folder = resolve(folder ?? join(state, "millrace/sql-jobs"));
  }

  async names(): Promise<string[]> {
    const files = (await unlessMissing(readdir(this.#folder))) ?? [];
    return files
      .flatMap((file) => (file.endsWith(".json") ? decodeURIComponent(file.slice(0, -5)) : []))
      .sort();
  }

  async read(name: string): Promise<Job> {
    const path = this.#pathOf(name, "json");
    const bytes = await unlessMissing(readFile(path));
    if (!bytes) throw new Error(`there is no job ${name} in ${this.#folder}`);
    let stored: { version?: unknown } | null;
    try {
      stored = JSON.parse(decodeText(bytes)) as typeof stored;
    } catch (cause) {
      throw new Error(`${path} is not a saved job`, { cause });
    }
    if (typeof stored?.version === "number" && stored.version !== VERSION)
      throw new Error(
        `${path} is in format ${stored.version}, and this release reads format ${VERSION}: upgrade Millrace`,
      );
    const { data, error } = schema.safeParse(stored);
    if (!data)
      throw new Error(`${path} is not a saved job: see ${error.issues[0]!.path.join(".") || "its content"}`);
    return data;
  }

  /** Call it, and `delete`, within `locked`. */
  write(name: string, job: Job): Promise<void> {
    return replaceFile(
      this.#pathOf(name, "json"),
      `${JSON.stringify({ version: VERSION, ...job }, null, 2)}\n`,
    );
  }

  async delete(name: string): Promise<void> {
    if (!(await this.names()).includes(name)) throw new Error(`there is no job ${name} in ${this.#folder}`);
    await rm(this.#pathOf(name, "json"));
    await syncDirectory(this.#folder);
  }

  /** Two runs of one job at once would import the same rows. */
  async locked(name: string, work: () => Promise<void>): Promise<void> {
    await makeDirectory(this.#folder);
    const lock = await lockFile(this.#pathOf(name, "lock")).catch((error: unknown) => {
      throw errorCode(error) === "ELOCKED" ? new Error(`the job ${name} is running`) : error;
    });
    await work().finally(() => lock.release());
  }

  #pathOf(name: string, extension: string): string {
    return join(this.#folder, `${encodeURIComponent(name)}.${extension}`);
  }
}
