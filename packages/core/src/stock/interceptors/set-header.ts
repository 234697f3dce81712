import { z } from "zod";
import { field } from "../../config/field.ts";
import type { Batch, HeaderValues } from "../../events/batch.ts";
import { Column } from "../../events/column.ts";
import { defineInterceptor } from "../../plugin/define.ts";
import { overlay } from "./overlay.ts";

export function preserveExistingField(byDefault: boolean) {
  return field.boolean().default(byDefault).describe("An event that already has the header keeps its value.");
}

export function setHeader(
  batch: Batch,
  name: string,
  values: HeaderValues,
  preserveExisting: boolean,
): Batch {
  const existing = preserveExisting ? batch.headers.get(name) : undefined;
  if (existing === undefined) return batch.withHeader(name, values);
  if (typeof existing === "string") return batch;
  const fresh = typeof values === "string" ? Column.repeat(values, batch.length) : values;
  return batch.withHeader(name, overlay(existing, fresh));
}

export const timestamp = defineInterceptor({
  type: "timestamp",
  aliases: ["org.apache.flume.interceptor.TimestampInterceptor$Builder"],
  config: z.object({
    headerName: field
      .text()
      .default("timestamp")
      .describe("The header for the time, in milliseconds since 1970."),
    preserveExisting: preserveExistingField(false),
  }),
  create: ({ headerName, preserveExisting }) => ({
    intercept: (batch) => setHeader(batch, headerName, String(Date.now()), preserveExisting),
  }),
});

export const staticHeader = defineInterceptor({
  type: "static",
  aliases: ["org.apache.flume.interceptor.StaticInterceptor$Builder"],
  config: z.object({
    key: field.text().default("key").describe("The header's name."),
    value: field.text().default("value").describe("The header's value."),
    preserveExisting: preserveExistingField(true),
  }),
  fixedHeaders: ({ key, value }) => ({ [key]: value }),
  create: ({ key, value, preserveExisting }) => ({
    intercept: (batch) => setHeader(batch, key, value, preserveExisting),
  }),
});
