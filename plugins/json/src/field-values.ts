import { Column, overlay } from "@millrace/core";
import type { PathNode } from "./paths.ts";
import { BACKSLASH, QUOTE } from "./scan.ts";

/** The first letter of `null`. */
const NULL = 0x6e;

/** One field's values over a batch: a string's text, or any other value as it is written. `null` is no value. */
export class FieldValues {
  readonly #node: PathNode;
  readonly #inPlace: Column;
  /** The values that are not simply their bytes. */
  #decoded: (string | undefined)[] | undefined;

  constructor(node: PathNode, { data, length }: Column) {
    this.#node = node;
    this.#inPlace = new Column(data, new Uint32Array(length).fill(1), new Uint32Array(length));
  }

  /** Takes the value from the document just scanned. */
  take(row: number): void {
    const { start, end } = this.#node;
    const { data, starts, ends } = this.#inPlace;
    if (start < 0 || data[start] === NULL) return;
    const quotes = data[start] === QUOTE ? 1 : 0;
    let at = start;
    while (at < end && data[at]! < 0x80 && data[at] !== BACKSLASH) at++;
    if (at === end) {
      starts[row] = start + quotes;
      ends[row] = end - quotes;
    } else {
      const written = data.toString("utf8", start, end);
      this.#decoded ??= Array<string | undefined>(starts.length).fill(undefined);
      this.#decoded[row] = quotes ? (JSON.parse(written) as string) : written;
    }
  }

  finish(): Column {
    return this.#decoded ? overlay(Column.from(this.#decoded), this.#inPlace) : this.#inPlace;
  }
}
