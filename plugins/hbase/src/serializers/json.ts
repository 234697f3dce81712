import { isUtf8 } from "node:buffer";
import { field, z, type Batch } from "@millrace/core";
import { defineHBaseSerializer, type Cell, type Change, type KeyParts } from "../serializer.ts";
import { depositHeadersField, headerCells } from "./headers.ts";

export const json = defineHBaseSerializer({
  type: "json",
  config: z.object({
    rowKeyField: field
      .text()
      .optional()
      .describe("The field that is the row key. By default the key is a UUID."),
    rowPrefix: field.text().default("").describe("The start of each row key."),
    depositHeaders: depositHeadersField(),
  }),
  create({ rowKeyField, rowPrefix, depositHeaders }) {
    function changeOf(batch: Batch, row: number, parts: KeyParts): Change {
      const fields = fieldsOf(batch.body(row));
      if (!fields) return { rejected: "the body is not a JSON object in UTF-8" };
      const key = rowKeyField === undefined ? parts.uuid(row) : fields.get(rowKeyField);
      if (!key) return { rejected: `the field ${rowKeyField} is missing, null or empty` };
      const cells: Cell[] = [];
      for (const [name, value] of fields)
        if (name !== rowKeyField && value !== undefined) cells.push([name, value]);
      if (depositHeaders) cells.push(...headerCells(batch, row));
      return { puts: [{ key: rowPrefix + key, cells }] };
    }
    return {
      hasUniqueKeys: rowKeyField === undefined,
      serialize: (batch, parts) =>
        Array.from({ length: batch.length }, (_, row) => changeOf(batch, row, parts)),
    };
  },
});

/**
 * The fields of an object: a string's text, nothing for null, and any other value as it is written, since
 * `JSON.parse` would round long numbers.
 */
export function fieldsOf(body: Buffer): Map<string, string | undefined> | undefined {
  const text = body.toString().trim();
  if (!text.startsWith("{") || !isUtf8(body) || !isJson(text)) return undefined;
  const fields = new Map<string, string | undefined>();
  for (let at = 1, start = 1, colon = 0, depth = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') {
      while (text[++at] !== '"') if (text[at] === "\\") at++;
    } else if (depth === 0 && character === ":") {
      colon = at;
    } else if (depth === 0 && (character === "," || character === "}")) {
      if (colon > start) fields.set(valueOf(text.slice(start, colon))!, valueOf(text.slice(colon + 1, at)));
      start = at + 1;
    } else if (character === "{" || character === "[") {
      depth++;
    } else if (character === "}" || character === "]") {
      depth--;
    }
  }
  return fields;
}

function valueOf(padded: string): string | undefined {
  const text = padded.trim();
  if (text.startsWith('"')) return JSON.parse(text) as string;
  return text === "null" ? undefined : text;
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
