// The driver makes a string of each value and an object of each row. This takes the DataRow messages out of the
// socket's bytes before it sees them, and notes where their values lie. It gets every other message as it came.
//
// A message is a type byte, then an int32 length that counts itself. A DataRow holds an int16 count, then each value
// as an int32 length, which is -1 for NULL, and its text.

import type { Duplex } from "node:stream";
import { Column } from "@millrace/core";
import type { ColumnInfo, RowBlock } from "@millrace/sql-connector";
import { toUtc } from "./zones.ts";

const DATA_ROW = 0x44;
const HEADER_BYTES = 5;
/** The server sends 8 KiB at a time. */
const BLOCK_BYTES = 256 * 1024;

export interface RowReceiver {
  readonly columns: readonly ColumnInfo[];
  receive(block: RowBlock): void;
}

export class RowTap {
  /** Whoever waits for a statement's rows. Without one, rows go to the driver too. */
  receiver: RowReceiver | undefined;
  readonly #driver: (bytes: Buffer) => void;
  #chunks: Buffer[] = [];
  #size = 0;
  /** The size of the message that the chunks start with, once it is known. */
  #needed = 0;

  /** The socket must be between two messages. */
  constructor(socket: Duplex) {
    this.#driver = socket.listeners("data")[0] as (bytes: Buffer) => void;
    socket.off("data", this.#driver);
    socket.on("data", (chunk: Buffer) => {
      this.#size += chunk.length;
      this.#chunks.push(chunk);
      // A result ends with ReadyForQuery, whose length of 5 is its last byte but one.
      const mayBeLast = chunk.length < 2 || chunk[chunk.length - 2] === 5;
      if (!this.receiver || mayBeLast || this.#size >= BLOCK_BYTES) this.#split();
    });
    // A server that ends the session says why first.
    socket.prependListener("close", () => this.#split());
  }

  #split(): void {
    if (this.#size === 0 || this.#size < this.#needed) return;
    const data = this.#chunks.length === 1 ? this.#chunks[0]! : Buffer.concat(this.#chunks, this.#size);
    let [at, rowsStart, rows] = [0, 0, 0];
    const deliver = () => {
      if (rows > 0) this.receiver?.receive(blockAt(data, rowsStart, rows, this.receiver.columns));
      rows = 0;
    };
    this.#needed = HEADER_BYTES;
    while (at + HEADER_BYTES <= data.length) {
      const end = at + 1 + int32At(data, at + 1);
      if (end > data.length) {
        this.#needed = end - at;
        break;
      }
      if (data[at] === DATA_ROW && this.receiver) {
        if (rows++ === 0) rowsStart = at;
      } else {
        deliver();
        this.#driver(data.subarray(at, end));
      }
      at = end;
    }
    deliver();
    this.#size = data.length - at;
    this.#chunks = this.#size > 0 ? [data.subarray(at)] : [];
  }
}

function int32At(data: Buffer, at: number): number {
  return (data[at]! << 24) | (data[at + 1]! << 16) | (data[at + 2]! << 8) | data[at + 3]!;
}

function blockAt(data: Buffer, at: number, rows: number, columns: readonly ColumnInfo[]): RowBlock {
  const width = columns.length;
  const starts = new Uint32Array(rows * width);
  const ends = new Uint32Array(rows * width);
  for (let cell = 0; cell < starts.length;) {
    at += HEADER_BYTES + 2;
    for (const rowEnd = cell + width; cell < rowEnd; cell++) {
      const size = int32At(data, at);
      starts[cell] = at += 4;
      ends[cell] = at + size;
      if (size > 0) at += size;
    }
  }
  columns.forEach(({ type }, column) => {
    if (type !== "binary" && type !== "timestamptz") return;
    for (let cell = column; cell < starts.length; cell += width) {
      const [start, end] = [starts[cell]!, ends[cell]!];
      if (start > end) continue;
      ends[cell] = type === "binary" ? decodeHex(data, start, end) : toUtc(data, start, end);
    }
  });
  return { columns, rows, cells: new Column(data, starts, ends) };
}

/** Turns `\x0aff` into its bytes where it lies, and returns their end. */
function decodeHex(data: Buffer, start: number, end: number): number {
  let to = start;
  for (let at = start + 2; at < end; at += 2) data[to++] = (nibble(data[at]!) << 4) | nibble(data[at + 1]!);
  return to;
}

function nibble(digit: number): number {
  return (digit & 15) + 9 * (digit >> 6);
}
