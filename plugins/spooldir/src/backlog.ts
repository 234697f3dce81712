import { basename } from "node:path";
import type { Config } from "./config.ts";
import type { SpoolFile } from "./spool-file.ts";

/** The files that have not had a turn, in `consumeOrder`. */
export class Backlog {
  readonly #order: Config["consumeOrder"];
  /** The next is last. */
  readonly #files: SpoolFile[] = [];
  #isSorted = true;

  constructor(order: Config["consumeOrder"]) {
    this.#order = order;
  }

  get length(): number {
    return this.#files.length;
  }

  add(file: SpoolFile): void {
    this.#files.push(file);
    this.#isSorted = false;
  }

  take(): SpoolFile | undefined {
    if (!this.#isSorted) {
      // `random` promises no order. It is there to spare Flume a listing for each file.
      const sign = this.#order === "youngest" ? -1 : 1;
      // Flume compares whole milliseconds.
      this.#files.sort(
        (a, b) => sign * (Math.floor(b.modifiedMs) - Math.floor(a.modifiedMs)) || compareNames(b, a),
      );
      this.#isSorted = true;
    }
    return this.#files.pop();
  }
}

function compareNames(a: SpoolFile, b: SpoolFile): number {
  const [first, second] = [basename(a.path), basename(b.path)];
  return first < second ? -1 : first > second ? 1 : 0;
}
