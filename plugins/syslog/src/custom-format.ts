import { isUtf8 } from "node:buffer";
import { describeError, field, JavaDateFormat, type JavaRegex, type JavaZone, type z } from "@millrace/core";
import { inNearestYear } from "./calendar.ts";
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

/** A layout of the user's own, from the `format.*` keys. */
export class CustomFormat {
  readonly #whole: RegExp;
  readonly #groups: (number | undefined)[];
  readonly #rewriteStamp: ((stamp: string) => string) | undefined;
  readonly #date: JavaDateFormat | undefined;

  static of(config: FormatConfig, zone: JavaZone | undefined): CustomFormat | undefined {
    return config["format.regex"] && new CustomFormat(config["format.regex"], config, zone);
  }

  private constructor(regex: JavaRegex, config: FormatConfig, zone: JavaZone | undefined) {
    const { "format.search": search, "format.replace": replace = "", "format.dateFormat": date } = config;
    this.#whole = new RegExp(`^(?:${regex.compile("").source})$`, "du");
    this.#groups = GROUPS.map((group) => (group <= regex.groupCount ? regex.indexOfGroup(group) : undefined));
    this.#rewriteStamp = search?.replacer(replace);
    this.#date = date === undefined ? undefined : new JavaDateFormat(date, { dialect: "simple", zone });
  }

  /** Fills in `message` if the bytes match, and says whether they did. */
  read(data: Buffer, start: number, end: number, message: Message, now: number): boolean {
    const encoding = isUtf8(data.subarray(start, end)) ? "utf8" : "latin1";
    const text = data.toString(encoding, start, end);
    const indices = this.#whole.exec(text)?.indices;
    if (!indices) return false;
    const byteAt = (index: number) =>
      start + (text.length === end - start ? index : Buffer.byteLength(text.slice(0, index)));
    const spanOf = (part: number): [number, number] => {
      const span = indices[this.#groups[part] ?? -1];
      return span ? [byteAt(span[0]), byteAt(span[1])] : [0, 0];
    };
    message.level = EVERYTHING;
    [message.priorityStart, message.priorityEnd] = spanOf(0);
    [message.versionStart, message.versionEnd] = spanOf(1);
    [message.stampStart, message.stampEnd] = spanOf(2);
    [message.hostStart, message.hostEnd] = spanOf(3);
    [message.bodyStart, message.bodyEnd] = spanOf(4);
    message.time = this.#timeOf(data.toString(encoding, message.stampStart, message.stampEnd), now);
    return true;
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
