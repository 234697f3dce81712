import { field, type Column, type z } from "@millrace/core";
import { copyShort, GREATER_THAN, LESS_THAN, SPACE } from "./bytes.ts";
import { Spans } from "./columns.ts";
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

/** The bodies of a batch. They stay where they were received, unless only some fields are kept. */
export class Bodies {
  readonly #data: Buffer;
  readonly #kept: KeptFields;
  readonly #spans: Spans;
  #target: Buffer;
  #size = 0;

  constructor(data: Buffer, length: number, kept: KeptFields) {
    this.#data = data;
    this.#kept = kept;
    this.#spans = new Spans(length);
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
    if (typeof kept === "string") return this.#spans.set(row, start, end);
    const from = this.#size;
    if (!isWhole) this.#appendFields(message, kept);
    this.#reserve(end - start);
    this.#size += this.#data.copy(this.#target, this.#size, start, end);
    this.#spans.set(row, from, this.#size);
  }

  finish(): Column {
    return this.#spans.over(this.#target)!;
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
