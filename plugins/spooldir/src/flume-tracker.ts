import { readFile, rm, stat } from "node:fs/promises";
import { isAbsolute, join, normalize } from "node:path";
import { describeError, unlessMissing, type Logger } from "@millrace/core";
import { ByteCursor, readBlocks, readHeader } from "@millrace/formats";
import type { SpoolFile } from "./spool-file.ts";

/** How far Flume got in the file that it was reading: an Avro container with one offset per commit. */
export class FlumeTracker {
  readonly #path: string;
  #saved: { readonly target: string; readonly offset: number; readonly writtenMs: number } | undefined;
  #isUsed = false;

  constructor(trackerDirectory: string) {
    this.#path = join(trackerDirectory, ".flumespool-main.meta");
  }

  /** Of a damaged tracker, the commits before the damage count. */
  async load(log: Logger): Promise<void> {
    const content = await unlessMissing(readFile(this.#path));
    if (!content?.length) return;
    const writtenMs = (await stat(this.#path)).mtimeMs;
    const input = { isWhole: true, read: async (at: number, n: number) => content.subarray(at, at + n) };
    try {
      const header = (await readHeader(input))!;
      const target = normalize(String(header.metadata.get("file")));
      for await (const { data, count } of readBlocks(input, header, 0, () =>
        Promise.reject(new Error("it is compressed")),
      )) {
        const records = new ByteCursor(data);
        for (let index = 0; index < count; index++)
          this.#saved = { target, offset: records.long(), writtenMs };
      }
    } catch (error) {
      log.warn(`${this.#path} is damaged, so events that Flume sent may repeat: ${describeError(error)}`);
    }
  }

  /** Where Flume stopped, if it was in this file. */
  take(file: SpoolFile): number | undefined {
    const { path, size } = file;
    if (!this.#saved) return undefined;
    const { target, offset, writtenMs } = this.#saved;
    // A relative path is from Flume's working directory, which may not be ours.
    if (isAbsolute(target) ? path !== target : !path.endsWith(`/${target.replace(/^(\.\.\/)+/, "")}`))
      return undefined;
    this.#saved = undefined;
    this.#isUsed = true;
    return offset >= 0 && offset <= size && !file.isNewerThan(writtenMs) ? offset : undefined;
  }

  /** Call it once the streams are saved. A tracker left behind would apply to the next file of that name. */
  async removeIfUsed(): Promise<void> {
    if (this.#isUsed) await rm(this.#path, { force: true });
    this.#isUsed = false;
  }
}
