import type { Logger, Streams } from "@millrace/core";
import type { Config } from "./config.ts";
import type { FileReader } from "./file-reader.ts";
import type { FollowedFiles } from "./followed-files.ts";
import type { Mark, TailedFile } from "./tailed-file.ts";
import { successorOf } from "./turns.ts";

/** A rotated file that has been quiet for this long will not have its last line completed. */
export const ROTATED_QUIET_MS = 2000;
/** The most that is carried into the next generation. It is saved with that file's position. */
const MOST_CARRY_BYTES = 1024 * 1024;
const PEEK_BYTES = 64 * 1024;

export interface EndingsParts {
  readonly files: FollowedFiles;
  readonly reader: FileReader;
  readonly config: Config;
  readonly streams: Pick<Streams<Mark, never>, "create">;
  readonly log: Logger;
}

/** Decides about the unfinished line or record at the end of a file: it waits, is sent, or joins the next file. */
export class Endings {
  readonly #parts: EndingsParts;

  constructor(parts: EndingsParts) {
    this.#parts = parts;
  }

  /** File events may be missing, so a file is looked at before its silence is believed. */
  recheck(): void {
    const { files } = this.#parts;
    for (const file of [...files.holding, ...files.rotated])
      if (file.unreadBytes > 0 && !file.isDirty && !file.isNameless) files.recheck.add(file.path);
  }

  async attend(): Promise<void> {
    const { files, reader, config } = this.#parts;
    const { flushTimeoutMs = Infinity } = reader;
    for (const file of new Set([...files.rotated, ...files.holding])) {
      if (file.isDirty || file.unreadBytes === 0 || files.lost.has(file)) continue;
      const { quietMs } = file;
      const successor = successorOf(file, files);
      if (successor) {
        if (quietMs >= Math.min(ROTATED_QUIET_MS, flushTimeoutMs)) await this.#handOver(file, successor);
      } else if (
        file.isRotated &&
        quietMs >= ROTATED_QUIET_MS &&
        (this.#isOver(file) || quietMs >= config.idleTimeout)
      ) {
        this.#flush(file, "piece");
      } else if (!file.flush && quietMs >= flushTimeoutMs) {
        this.#flush(file, "record");
      }
    }
  }

  /** A live file's unfinished last line may yet be completed, so by default it is held and only reported. */
  attendIdle(): void {
    const { files, config, log } = this.#parts;
    for (const file of files) {
      if (file.isDirty || file.isRotated || file.unreadBytes === 0 || file.quietMs < config.idleTimeout)
        continue;
      if (files.holding.has(file)) continue;
      if (config.flushPartialLines) this.#flush(file, "piece");
      else if (file.lastWarning === undefined) {
        file.lastWarning = `${file.path} ends in ${file.unreadBytes} bytes with no line feed, which wait for the rest of their line; flushPartialLines = true sends them`;
        log.warn(file.lastWarning);
      }
    }
  }

  /** Its writer has plainly moved on, and no empty file has taken its place that could yet continue it. */
  #isOver(file: TailedFile): boolean {
    const live = this.#parts.files.at(file.origin);
    return live && live !== file ? live.stream !== undefined : file.isArchive || file.seen.isDeleted;
  }

  async #handOver(file: TailedFile, successor: TailedFile): Promise<void> {
    const { files, reader, streams } = this.#parts;
    if (file.unreadBytes + (file.carry?.length ?? 0) > MOST_CARRY_BYTES) return this.#flush(file, "piece");
    const windowOf = (which: TailedFile, length: number) =>
      files.readWith(which, (descriptor) => reader.readWindow(which, descriptor, length));
    const end = await windowOf(file, file.unreadBytes);
    const start = await windowOf(successor, PEEK_BYTES);
    if (files.lost.has(file) || files.lost.has(successor)) return;
    const carry = end && Buffer.concat([file.carry ?? Buffer.alloc(0), end.data]);
    if (!carry || !start || !reader.continues(carry, start)) return this.#flush(file, "piece");
    if (file.stream!.checkpoint.position < file.position) return;

    // Both streams are replaced in one step, so no save can hold the bytes twice or not at all.
    const position = file.position + end.data.length;
    file.fingerprint = end.fingerprintAfter(end.data.length);
    [file.carry, successor.carry] = [undefined, carry];
    for (const [which, at] of [
      [file, position],
      [successor, 0],
    ] as const) {
      which.stream!.end();
      which.stream = streams.create({ position: at, mark: which.mark });
    }
    file.dropCursor();
    files.markRead(file, false);
    files.markDirty(successor);
  }

  #flush(file: TailedFile, what: TailedFile["flush"]): void {
    file.flush = what;
    this.#parts.files.markDirty(file);
  }
}
