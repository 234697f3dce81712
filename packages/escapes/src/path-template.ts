import { createHash } from "node:crypto";
import { Template, type TemplateOptions } from "./template.ts";

/** Stands for a header that would otherwise leave a directory, a partition's value or a file without a name. */
const UNKNOWN = "unknown";
const LONGEST_NAME_BYTES = 255;
const LONGEST_PATH_BYTES = 2048;
const MOST_LEVELS = 64;
/** Longer values are shortened before they are kept anywhere. */
const LONGEST_VALUE_BYTES = 1024;
const HASH_DIGITS = 16;

export interface PathOptions extends Omit<TemplateOptions, "headerText"> {
  /** HDFS takes no `:` in a name. */
  readonly allowsColons: boolean;
  /** How many bytes the caller adds to the last name. */
  readonly reservedBytes: number;
}

export interface Place {
  /** Empty, or ending in `/`. */
  readonly directory: string;
  readonly name: string;
}

/** A template for a path, which no event can lead out of its base directory or make unusable. */
export class PathTemplate extends Template {
  /** The directories before the first escape: empty, or ending in `/`. */
  readonly base: string;
  readonly #forbidden: RegExp;
  readonly #longestName: number;

  constructor(text: string, options: PathOptions) {
    super(text, { ...options, headerText });
    this.base = this.fixedStart.slice(0, this.fixedStart.lastIndexOf("/") + 1);
    this.#forbidden = options.allowsColons ? /\p{Cc}/gu : /[\p{Cc}:]/gu;
    this.#longestName = LONGEST_NAME_BYTES - options.reservedBytes;
  }

  /** Where an expansion of this template leads. */
  placeOf(text: string): Place {
    const levels = text.slice(this.base.length).replace(this.#forbidden, percentEncoded).split("/");
    const name = shortened(levels.pop() || UNKNOWN, this.#longestName);
    const named = levels.filter(Boolean).map((level) => level.replace(/^\.(?=(\.|snapshot)?$)/, "%2E"));
    const isTooDeep = named.length > MOST_LEVELS || Buffer.byteLength(named.join("/")) > LONGEST_PATH_BYTES;
    const below = (isTooDeep ? [named.join("%2F")] : named).map(
      (level) => `${shortened(level, LONGEST_NAME_BYTES)}/`,
    );
    return { directory: this.base + below.join(""), name };
  }

  /** Where the same file goes if its own directory cannot exist. */
  fallbackOf(text: string): Place {
    return { ...this.placeOf(text), directory: `${this.base}${UNKNOWN}/` };
  }
}

function headerText(value: string | undefined, before: string, after: string): string {
  if (value) return shortened(value, LONGEST_VALUE_BYTES);
  return /(^|[/=])$/.test(before) && /^(\/|$)/.test(after) ? UNKNOWN : "";
}

/** As Hive writes such a character in a partition's name. */
function percentEncoded(character: string): string {
  return `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
}

/** Texts that differ stay different. */
function shortened(text: string, mostBytes: number): string {
  if (Buffer.byteLength(text) <= mostBytes) return text;
  const { read } = new TextEncoder().encodeInto(
    text,
    new Uint8Array(Math.max(0, mostBytes - HASH_DIGITS - 1)),
  );
  return `${text.slice(0, read)}~${createHash("sha256").update(text).digest("hex").slice(0, HASH_DIGITS)}`;
}
