import { field, type Batch, type z } from "@millrace/core";
import type { Bytes, Cell } from "../serializer.ts";

export const depositHeadersField = (): z.ZodType<boolean, string | undefined> =>
  field.boolean().default(false).describe("Also store each header, in a column of its name.");

/** These go after an event's other cells, so a header wins over a column of the same name. */
export function headerCells(batch: Batch, row: number, encode = (text: string): Bytes => text): Cell[] {
  return Object.entries(batch.event(row).headers).map(([name, value]) => [encode(name), encode(value)]);
}
