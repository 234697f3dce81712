import { isUtf8 } from "node:buffer";
import { describeError } from "@millrace/core";

export interface JsonLine {
  readonly value: unknown;
  /** As `NAME:LINE`. */
  readonly place: string;
}

/** The values of a file with one on each line that is not blank. */
export function parseJsonLines(content: Buffer, name: string): JsonLine[] {
  if (!isUtf8(content) || content.includes(0))
    throw new Error(`${name} is not UTF-8; save it in that encoding`);
  return new TextDecoder()
    .decode(content)
    .split(/\r\n?|\n/)
    .flatMap((line, index) => {
      const place = `${name}:${index + 1}`;
      try {
        return line.trim() === "" ? [] : [{ value: JSON.parse(line) as unknown, place }];
      } catch (error) {
        throw new Error(`${place}: each line must be one JSON value: ${describeError(error)}`);
      }
    });
}
