import { isUtf8 } from "node:buffer";
import {
  Column,
  describeError,
  field,
  JavaDateFormat,
  RegexGuard,
  type JavaRegex,
  type JavaZone,
  type z,
} from "@millrace/core";
import { inNearestYear } from "./calendar.ts";
import type { Frames } from "./frames.ts";
import { EVERYTHING, type Message } from "./message.ts";

/** Priority, version, stamp, host and body. */
const GROUPS = [1, 2, 3, 4, 5];

export interface FormatConfig {
  readonly "format.regex"?: JavaRegex | undefined;
  readonly "format.search"?: JavaRegex | undefined;
  readonly "format.replace"?: string | undefined;
  readonly "format.dateFormat"?: string | undefined;
}

export const formatFields: { [Key in keyof FormatConfig]-?: z.ZodType<FormatConfig[Key]> } = {
  "format.regex": field
    .regex()
    .optional()
    .describe("Tried first, on the whole message. Its groups are priority, version, stamp, host and body."),
  "format.search": field.regex().optional().describe("What to replace in that stamp before it is read."),
  "format.replace": field.text().optional().describe("What to replace it with."),
  "format.dateFormat": field.text().optional().describe("The `SimpleDateFormat` pattern of that stamp."),
};

/** For a schema's `superRefine`. */
export function checkFormat(config: FormatConfig, context: z.RefinementCtx): void {
  try {
    CustomFormat.of(config, undefined);
  } catch (error) {
    context.addIssue({ code: "custom", path: ["format"], message: describeError(error) });
  }
}

interface Match {
  /** The bytes of each of the groups. */
  readonly spans: readonly [start: number, end: number][];
  readonly time: number;
}

/** A layout of the user's own, from the `format.*` keys. */
export class CustomFormat {
  readonly #whole: RegExp;
  readonly #guard: RegexGuard;
  #matches: (Match | undefined)[] = [];
  readonly #groups: (number | undefined)[];
  readonly #rewriteStamp: ((stamp: string) => string) | undefined;
  readonly #date: JavaDateFormat | undefined;

  static of(config: FormatConfig, zone: JavaZone | undefined): CustomFormat | undefined {
    return config["format.regex"] && new CustomFormat(config["format.regex"], config, zone);
  }

  private constructor(regex: JavaRegex, config: FormatConfig, zone: JavaZone | undefined) {
    const { "format.search": search, "format.replace": replace = "", "format.dateFormat": date } = config;
    this.#whole = new RegExp(`^(?:${regex.compile("").source})$`, "du");
    this.#guard = new RegexGuard(regex);
    this.#groups = GROUPS.map((group) => (group <= regex.groupCount ? regex.indexOfGroup(group) : undefined));
    this.#rewriteStamp = search?.replacer(replace);
    this.#date = date === undefined ? undefined : new JavaDateFormat(date, { dialect: "simple", zone });
  }

  /** Tries the format on every frame. One on which the regex runs away counts as not matching. */
  matchAll(data: Buffer, { table, length }: Frames, now: number): void {
    const offsets = (part: number) => Uint32Array.from({ length }, (_, row) => table[3 * row + part]!);
    const frames = new Column(data, offsets(0), offsets(1));
    const matches: (Match | undefined)[] = (this.#matches = []);
    this.#guard.forEach(frames, (row) => {
      matches[row] = this.#match(data, frames.starts[row]!, frames.ends[row]!, now);
    });
  }

  /** After `matchAll`: fills in `message` if that frame matched, and says whether it did. */
  read(row: number, message: Message): boolean {
    const match = this.#matches[row];
    if (!match) return false;
    const { spans } = match;
    message.level = EVERYTHING;
    [message.priorityStart, message.priorityEnd] = spans[0]!;
    [message.versionStart, message.versionEnd] = spans[1]!;
    [message.stampStart, message.stampEnd] = spans[2]!;
    [message.hostStart, message.hostEnd] = spans[3]!;
    [message.bodyStart, message.bodyEnd] = spans[4]!;
    message.time = match.time;
    return true;
  }

  #match(data: Buffer, start: number, end: number, now: number): Match | undefined {
    const encoding = isUtf8(data.subarray(start, end)) ? "utf8" : "latin1";
    const text = data.toString(encoding, start, end);
    const indices = this.#whole.exec(text)?.indices;
    if (!indices) return undefined;
    const byteAt = (index: number) =>
      start + (text.length === end - start ? index : Buffer.byteLength(text.slice(0, index)));
    const spans = this.#groups.map((group): [number, number] => {
      const span = indices[group ?? -1];
      return span ? [byteAt(span[0]), byteAt(span[1])] : [0, 0];
    });
    return { spans, time: this.#timeOf(data.toString(encoding, ...spans[2]!), now) };
  }

  #timeOf(written: string, now: number): number {
    const date = this.#date;
    if (!date) return NaN;
    const stamp = this.#rewriteStamp?.(written) ?? written;
    return date.hasYear
      ? (date.parse(stamp) ?? NaN)
      : inNearestYear(now, (year) => date.parse(stamp, year) ?? NaN);
  }
}
