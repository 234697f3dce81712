import { Column } from "@millrace/core";
import type { RowBlock } from "@millrace/sql-connector";
import type { Delimiters } from "./delimiters.ts";
import type { Field } from "./fields.ts";

const BYTE_ORDER_MARK = Buffer.from("\ufeff");
const CR_LF = Buffer.from("\r\n");
const MAX_ROW_BYTES = 256 * 1024 * 1024;
const SEPARATORS = [
  ["\u0001", "\\001"],
  ["\t", "\\t"],
  [";", ";"],
  ["|", "|"],
] as const;
const [TRUE, FALSE] = [Buffer.from("true"), Buffer.from("false")];

export interface TextBlock extends RowBlock {
  /** The line on which each row starts, from 1. */
  readonly lines: readonly number[];
}

/** Reads delimited text, which may be divided anywhere, back into cells. An error names the line. */
export async function* decodeDelimited(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  fields: readonly Field[],
  delimiters: Delimiters,
): AsyncGenerator<TextBlock> {
  const parser = new TextParser(fields, delimiters);
  let held: Uint8Array[] = [];
  let [size, needed] = [0, BYTE_ORDER_MARK.length];
  for await (const chunk of chunks) {
    held.push(chunk);
    if ((size += chunk.length) < needed) continue;
    const { block, rest } = parser.parse(Buffer.concat(held), false);
    if (rest.length > MAX_ROW_BYTES) throw parser.fault("is over 256 MiB long; is a quote not closed?");
    // Waiting for twice as much keeps a long row from being parsed once for each chunk.
    [held, size, needed] = [[rest], rest.length, 2 * rest.length];
    if (block.rows > 0) yield block;
  }
  const { block } = parser.parse(Buffer.concat(held), true);
  if (block.rows > 0) yield block;
}

class TextParser {
  readonly #fields: readonly Field[];
  readonly #isCsv: boolean;
  readonly #field: Buffer;
  readonly #line: Buffer;
  readonly #enclose: Buffer;
  readonly #escape: Buffer;
  /** A quote within quotes is written twice. */
  readonly #doublesQuotes: boolean;
  readonly #nulls: Buffer[];
  /** The byte that ends each field of a plain row, or -1 if no row is plain. */
  readonly #terminators: Int32Array;
  readonly #special = new Uint8Array(256);
  #isAtStart = true;
  /** Where the present row starts. */
  #lineNumber = 1;

  constructor(fields: readonly Field[], { field, line, enclose = "", escape = "", ...rest }: Delimiters) {
    this.#fields = fields;
    this.#isCsv = rest.isCsv ?? false;
    this.#field = Buffer.from(field);
    this.#line = Buffer.from(line);
    this.#enclose = Buffer.from(enclose);
    this.#doublesQuotes = escape === "" || escape === enclose;
    this.#escape = Buffer.from(this.#doublesQuotes ? "" : escape);
    this.#nulls = fields.map(({ type }) =>
      Buffer.from(type === "text" ? rest.nullString : rest.nullNonString),
    );
    this.#terminators = Int32Array.from(fields, ({ type }, column) => {
      const terminator = column + 1 < fields.length ? this.#field : this.#line;
      return type === "binary" || terminator.length > 1 ? -1 : terminator[0]!;
    });
    for (const [first] of [this.#field, this.#line, this.#enclose, this.#escape, CR_LF])
      if (first !== undefined) this.#special[first] = 1;
  }

  fault(problem: string): Error {
    return new Error(`line ${this.#lineNumber} ${problem}`);
  }

  /** Takes the whole rows of `data`, and gives back the rest. */
  parse(data: Buffer, isLast: boolean): { block: TextBlock; rest: Buffer } {
    const [special, width, enclose] = [this.#special, this.#fields.length, this.#enclose];
    // A value stays where it starts, so one with no quote or escape is not moved.
    const out = Buffer.from(data);
    const lines: number[] = [];
    let [starts, ends] = [new Uint32Array(data.length >> 3), new Uint32Array(data.length >> 3)];
    let at = this.#isAtStart ? sizeAt(data, 0, BYTE_ORDER_MARK) : 0;
    this.#isAtStart = false;
    let [rowStart, column, cells, innerLines] = [at, 0, 0, 0];

    while (at < data.length || (isLast && column > 0)) {
      if (cells + width > starts.length) [starts, ends] = [grown(starts, width), grown(ends, width)];
      if (column === 0) {
        const next = this.#plainRow(out, at, starts, ends, cells);
        if (next >= 0) {
          lines.push(this.#lineNumber++);
          at = rowStart = next;
          cells += width;
          continue;
        }
      }
      const start = at;
      let to = at;
      const wasEnclosed = sizeAt(data, at, enclose) > 0;
      let isEnclosed = wasEnclosed;
      let [fieldEnd, lineEnd, closedAt] = [0, 0, -1];
      if (isEnclosed) at += enclose.length;
      for (;;) {
        for (let byte; at < data.length && special[(byte = data[at]!)] === 0; at++) out[to++] = byte;
        if (at >= data.length) break;
        const escape = sizeAt(data, at, this.#escape);
        if (escape > 0) {
          at += escape;
          if (at >= data.length && isLast) throw this.fault("ends in the escape character");
        } else if (!isEnclosed) {
          if ((fieldEnd = sizeAt(data, at, this.#field)) || (lineEnd = this.#lineEndAt(data, at))) break;
        } else if (sizeAt(data, at, enclose) > 0) {
          at += enclose.length;
          isEnclosed = this.#doublesQuotes && sizeAt(data, at, enclose) > 0;
          if (!isEnclosed) {
            closedAt = at;
            continue;
          }
        }
        if (sizeAt(data, at, this.#line) > 0) innerLines++;
        if (at < data.length) out[to++] = data[at++]!;
      }
      if (!fieldEnd && !lineEnd && !isLast) break;
      if (isEnclosed) throw this.fault("has a quote that is not closed");
      if (closedAt >= 0 && closedAt < at)
        throw this.fault(
          `has text after a closing quote; ${this.#isCsv ? "if its quotes are plain text, add --input-fields-terminated-by ," : "are the delimiters right?"}`,
        );

      const isBlankLine =
        lineEnd > 0 && column === 0 && width > 1 && /^ *$/.test(data.toString("latin1", rowStart, at));
      if (column < width && !isBlankLine) {
        const nullText = this.#nulls[column]!;
        // In CSV, quotes tell a text from NULL. No other value needs that.
        const mayBeQuoted = !this.#isCsv || this.#fields[column]!.type !== "text";
        const isNull = holds(data, start, at, nullText) || (mayBeQuoted && holds(out, start, to, nullText));
        const end = isNull ? -1 : this.#settle(this.#fields[column]!, out, start, to);
        starts[cells + column] = end < 0 ? 1 : start;
        ends[cells + column] = Math.max(0, end);
      }
      at += fieldEnd + lineEnd;
      column++;
      if (fieldEnd) continue;
      if (column !== width && !isBlankLine)
        throw this.fault(
          `has ${column} fields where ${width} are expected; ${this.#hint(data.subarray(rowStart, at))}`,
        );
      if (!isBlankLine) lines.push(this.#lineNumber);
      this.#lineNumber += 1 + innerLines;
      innerLines = 0;
      if (!isBlankLine) cells += width;
      [rowStart, column] = [at, 0];
    }
    const block = {
      columns: this.#fields,
      rows: cells / width,
      lines,
      cells: new Column(out, starts.subarray(0, cells), ends.subarray(0, cells)),
    };
    return { block, rest: data.subarray(rowStart) };
  }

  /** Reads a whole row that has no quote, escape or binary value, and returns its end. Otherwise -1. */
  #plainRow(data: Buffer, at: number, starts: Uint32Array, ends: Uint32Array, cell: number): number {
    const [special, fields, nulls, terminators] = [
      this.#special,
      this.#fields,
      this.#nulls,
      this.#terminators,
    ];
    const size = data.length;
    for (let column = 0; column < fields.length; column++, cell++) {
      const start = at;
      while (at < size && special[data[at]!] === 0) at++;
      if (at === size || data[at] !== terminators[column]) return -1;
      const end = holds(data, start, at, nulls[column]!)
        ? -1
        : this.#settle(fields[column]!, data, start, at);
      starts[cell] = end < 0 ? 1 : start;
      ends[cell] = end < 0 ? 0 : end;
      at++;
    }
    return at;
  }

  #hint(row: Buffer): string {
    if (row.includes(0)) return "is the file UTF-16, or compressed under a name that does not say so?";
    if (row.includes("\r")) return String.raw`if rows end in CR, add --input-lines-terminated-by '\r'`;
    const [, spelling] =
      SEPARATORS.find(([each]) => each !== this.#field.toString() && row.includes(each)) ?? [];
    return spelling ? `try --input-fields-terminated-by '${spelling}'` : "are the delimiters right?";
  }

  #lineEndAt(data: Buffer, at: number): number {
    return sizeAt(data, at, this.#line) || (this.#line[0] === CR_LF[1] ? sizeAt(data, at, CR_LF) : 0);
  }

  /** Turns Sqoop's spelling into the cell's, where it lies. Returns its new end, or -1 for NULL. */
  #settle({ type, name }: Field, out: Buffer, start: number, end: number): number {
    if (type === "text") return end;
    if (type === "binary") {
      const hex = out.toString("latin1", start, end).replaceAll(" ", "");
      if (hex.length % 2 !== 0 || /[^\da-f]/i.test(hex))
        throw this.fault(`has a ${name} that is not hexadecimal`);
      return start + out.write(hex, start, "hex");
    }
    if (type === "boolean" && (holds(out, start, end, TRUE) || holds(out, start, end, FALSE)))
      return start + 1;
    return end > start ? end : -1;
  }
}

function grown(offsets: Uint32Array, more: number): Uint32Array<ArrayBuffer> {
  const larger = new Uint32Array(2 * offsets.length + more);
  larger.set(offsets);
  return larger;
}

/** The size of `bytes` if they lie at `at`, and otherwise 0. */
function sizeAt(data: Buffer, at: number, bytes: Buffer): number {
  for (let index = 0; index < bytes.length; index++) if (data[at + index] !== bytes[index]) return 0;
  return bytes.length;
}

function holds(data: Buffer, start: number, end: number, bytes: Buffer): boolean {
  return end - start === bytes.length && sizeAt(data, start, bytes) === bytes.length;
}
