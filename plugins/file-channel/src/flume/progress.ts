// `millrace-flume.json`, beside Flume's logs in each data directory, says how much of them has been taken over. It may
// lag: the channel's ledger knows the rest, and drops what comes again.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { replaceFile, unlessMissing, z } from "@millrace/core";
import type { LogFile } from "./log-file.ts";

const FILE_NAME = "millrace-flume.json";

const schema = z.object({
  version: z.literal(1),
  /** The id of a backlog, and how many of its events are in the channel. */
  backlog: z.string(),
  position: z.int().min(0),
  /** The signatures of the logs, once all of it is. */
  finished: z.array(z.string()),
});

type Saved = z.output<typeof schema>;

export class Progress {
  readonly #logs: readonly LogFile[];
  readonly #saved: readonly Saved[];

  private constructor(logs: readonly LogFile[], saved: readonly Saved[]) {
    this.#logs = logs;
    this.#saved = saved;
  }

  static async read(logs: readonly LogFile[]): Promise<Progress> {
    const saved: Saved[] = [];
    for (const path of pathsBeside(logs)) {
      const text = await unlessMissing(readFile(path, "utf8"));
      try {
        if (text !== undefined) saved.push(schema.parse(JSON.parse(text)));
      } catch {
        throw new Error(
          `${path} is damaged or of a later release. Remove it, and Flume's logs too if they have been delivered`,
        );
      }
    }
    return new Progress(logs, saved);
  }

  /** Removing some of Flume's files leaves it so. Only Flume's writing to them does not. */
  get isFinished(): boolean {
    const finished = new Set(this.#saved.flatMap((saved) => saved.finished));
    return this.#logs.every(({ size, signature }) => size === 0 || finished.has(signature));
  }

  positionIn(backlog: string): number {
    return Math.max(0, ...this.#saved.map((saved) => (saved.backlog === backlog ? saved.position : 0)));
  }

  async write(backlog: string, position: number, isFinished: boolean): Promise<void> {
    const finished = isFinished ? this.#logs.map(({ signature }) => signature) : [];
    const text = JSON.stringify({ version: 1, backlog, position, finished } satisfies Saved);
    for (const path of pathsBeside(this.#logs)) await replaceFile(path, text);
  }
}

function pathsBeside(logs: readonly LogFile[]): Set<string> {
  return new Set(logs.map(({ directory }) => join(directory, FILE_NAME)));
}
