import { createRequire } from "node:module";
import type iconvLite from "iconv-lite";
import { z } from "zod";
import { field } from "../../config/field.ts";
import { Column } from "../../events/column.ts";
import type { Piece } from "../../java/regex/index.ts";
import { defineInterceptor } from "../../plugin/define.ts";
import { advance, ColumnText, REPLACEMENT } from "./column-text.ts";
import { overlay } from "./overlay.ts";
import { RegexGuard } from "./regex-guard.ts";
import { blaming } from "./schema-check.ts";

interface Charset {
  readonly name: string;
  decode(bytes: Buffer): string;
  encode(text: string): Buffer;
}

const keys = z.object({
  searchPattern: field
    .regex()
    .refine(({ pattern }) => pattern !== "", "must not be empty")
    .describe("Every match in the body is replaced."),
  replaceString: field
    .text()
    .default("")
    .describe("`$1` and `${name}` stand for groups; `\\` escapes a character."),
  charset: field
    .parsed({ syntax: "word", shape: "charset" }, otherCharset)
    .prefault("UTF-8")
    .describe("The charset of the bodies, which keep it."),
});

export const searchReplace = defineInterceptor({
  type: "search_replace",
  aliases: ["org.apache.flume.interceptor.SearchAndReplaceInterceptor$Builder"],
  config: keys.check(
    blaming("replaceString", ({ searchPattern, replaceString }) => searchPattern.replacer(replaceString)),
  ),
  create({ searchPattern, replaceString, charset }) {
    const replace = searchPattern.replacer(replaceString);
    const splice = searchPattern.splicer(replaceString);
    const guard = new RegexGuard(searchPattern);
    return {
      intercept(batch, reject) {
        const { bodies } = batch;
        const texts = new ColumnText(bodies);
        const changed = Array<Buffer | string | undefined>(batch.length).fill(undefined);
        const unreadable: number[] = [];
        const rejections = guard.forEach(bodies, (row) => {
          const text = charset ? charset.decode(batch.body(row)) : texts.at(row);
          const replaced = replace(text);
          if (replaced === text) return;
          if (!charset) {
            changed[row] = text.includes(REPLACEMENT)
              ? joinPieces(splice(text), text, batch.body(row))
              : replaced;
          } else if (charset.encode(text).equals(batch.body(row))) {
            changed[row] = charset.encode(replaced);
          } else {
            unreadable.push(row);
          }
        });
        for (const row of unreadable) rejections.add(row, `the body is not valid ${charset?.name}`);
        rejections.report(reject);
        if (changed.every((body) => body === undefined)) return rejections.removeFrom(batch);
        return rejections.removeFrom(batch.withBodies(overlay(Column.from(changed), bodies)));
      },
    };
  },
});

/** Takes the old runs from `body` rather than from its `text`, so that bytes that are not UTF-8 survive. */
function joinPieces(pieces: readonly Piece[], text: string, body: Buffer): Buffer {
  const offsets = new Uint32Array(text.length + 1);
  for (let index = 0; index < text.length; index++) {
    offsets[index + 1] = advance(body, offsets[index]!, text, index, index + 1);
  }
  return Buffer.concat(
    pieces.map((piece) =>
      typeof piece === "string" ? Buffer.from(piece) : body.subarray(offsets[piece[0]], offsets[piece[1]]),
    ),
  );
}

/** Null for UTF-8, which needs no tables. */
function otherCharset(name: string): Charset | null {
  if (/^utf-?8$/i.test(name)) return null;
  const iconv = createRequire(import.meta.url)("iconv-lite") as typeof iconvLite;
  const encoding = name.replace(/^utf-?16$/i, "UTF-16BE");
  if (!iconv.encodingExists(encoding)) throw new Error("is not a charset that Millrace knows");
  return {
    name,
    decode: (bytes) => iconv.decode(bytes, encoding, { stripBOM: false }),
    encode: (text) => iconv.encode(text, encoding),
  };
}
