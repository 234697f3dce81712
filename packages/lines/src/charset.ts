import { createRequire } from "node:module";
import { field, type z } from "@millrace/core";
import type iconvLite from "iconv-lite";

export interface Charset {
  /** Returns a function that turns one stream's chunks into UTF-8. UTF-8 itself passes unchanged. */
  createDecoder(): (chunk: Buffer) => Buffer;
}

/** A key that names a charset as Java does. Its default is UTF-8. */
export function charsetField(): z.ZodType<Charset, string | undefined> {
  return field.parsed({ syntax: "word", shape: "charset" }, charsetNamed).prefault("UTF-8");
}

function charsetNamed(name: string): Charset {
  if (/^utf-?8$/i.test(name)) return { createDecoder: () => (chunk) => chunk };
  // Loaded on first use: most agents never need its tables.
  const iconv = createRequire(import.meta.url)("iconv-lite") as typeof iconvLite;
  if (!iconv.encodingExists(name)) throw new Error("is not a charset that Millrace knows");
  return {
    createDecoder() {
      const decoder = iconv.getDecoder(name);
      return (chunk) => Buffer.from(decoder.write(chunk));
    },
  };
}
