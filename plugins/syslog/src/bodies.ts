import { Column, field, type z } from "@millrace/core";
import { copyShort, GREATER_THAN, LESS_THAN, LF, SPACE } from "./bytes.ts";
import type { Message } from "./message.ts";

const FIELDS = ["priority", "version", "timestamp", "hostname"] as const;

export type KeptFields = "none" | "all" | Readonly<Record<(typeof FIELDS)[number], boolean>>;

export const keepFieldsField: z.ZodType<KeptFields> = field
  .parsed({ syntax: "word", shape: `none, all, or any of ${FIELDS.join(", ")}` }, keptFields)
  .default("none")
  .describe("The parts of the syslog header that stay in the body.");

/** As in Flume, any other word keeps nothing. */
function keptFields(text: string): KeptFields {
  const words = text.toLowerCase();
  if (words === "all" || words === "true") return "all";
  if (!FIELDS.some((name) => words.includes(name))) return "none";
  return Object.fromEntries(FIELDS.map((name) => [name, words.includes(name)])) as KeptFields;
}

/** The bodies of a batch. They stay in the buffer that they were received in, unless only some fields are kept. */
export class Bodies {
  readonly #data: Buffer;
  readonly #kept: KeptFields;
  readonly #starts: Uint32Array;
  readonly #ends: Uint32Array;
  #target: Buffer;
  #size = 0;

  constructor(data: Buffer, length: number, kept: KeptFields) {
    this.#data = data;
    this.#kept = kept;
    this.#starts = new Uint32Array(length);
    this.#ends = new Uint32Array(length);
    this.#target = typeof kept === "string" ? data : Buffer.allocUnsafe(data.length);
  }

  /** A message with no body of its own, or whose body could not be found, is kept whole. */
  set(row: number, message: Message, start: number, end: number): void {
    const kept = this.#kept;
    const isWhole = kept === "all" || message.bodyStart === message.bodyEnd;
    if (!isWhole) {
      start = message.bodyStart;
      end = message.bodyEnd;
    }
    if (typeof kept === "string") {
      this.#starts[row] = start;
      this.#ends[row] = end;
      return;
    }
    this.#starts[row] = this.#size;
    if (!isWhole) this.#appendFields(message, kept);
    this.#reserve(end - start + 1);
    this.#size += this.#data.copy(this.#target, this.#size, start, end);
    this.#ends[row] = this.#size;
    this.#target[this.#size++] = LF;
  }

  /** This overwrites the messages' headers. */
  finish(): Column {
    if (typeof this.#kept === "string") closeUp(this.#data, this.#starts, this.#ends);
    return new Column(this.#target, this.#starts, this.#ends);
  }

  #appendFields(message: Message, kept: Exclude<KeptFields, string>): void {
    if (kept.priority) {
      this.#reserve(1);
      this.#target[this.#size++] = LESS_THAN;
      this.#appendField(message.priorityStart, message.priorityEnd, GREATER_THAN);
    }
    if (kept.version && message.versionEnd > message.versionStart)
      this.#appendField(message.versionStart, message.versionEnd, SPACE);
    if (kept.timestamp) this.#appendField(message.stampStart, message.stampEnd, SPACE);
    if (kept.hostname) this.#appendField(message.hostStart, message.hostEnd, SPACE);
  }

  #appendField(start: number, end: number, after: number): void {
    this.#reserve(end - start + 1);
    this.#size = copyShort(this.#data, start, end, this.#target, this.#size);
    this.#target[this.#size++] = after;
  }

  /** A custom format's groups may overlap, and so outgrow the message. */
  #reserve(size: number): void {
    if (this.#size + size > this.#target.length)
      this.#target = Buffer.concat([this.#target], 2 * (this.#size + size));
  }
}

/**
 * Moves the bodies together, with a line feed after each where there is room. Sinks and file channels then write
 * them as they lie, which costs less than their gathering them into another buffer.
 */
function closeUp(data: Buffer, starts: Uint32Array, ends: Uint32Array): void {
  for (let row = 0, at = starts[0]!; row < starts.length; row++) {
    const start = starts[row]!;
    const end = ends[row]!;
    if (at < start) data.copyWithin(at, start, end);
    starts[row] = at;
    ends[row] = at += end - start;
    if (at < (row + 1 < starts.length ? starts[row + 1]! : data.length)) data[at++] = LF;
  }
}
