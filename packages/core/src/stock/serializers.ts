import { z } from "zod";
import { field } from "../config/field.ts";
import type { Batch } from "../events/batch.ts";
import type { Column } from "../events/column.ts";
import { inFlumeOrder } from "../events/header-order.ts";
import { RowCopier } from "../events/row-copier.ts";
import { definePlugin, defineSerializer } from "../plugin/define.ts";
import { json } from "./serializers-json.ts";

const LF = 0x0a;

const config = z.object({
  appendNewline: field.boolean().default(true).describe("End each event with a line feed."),
});

const text = defineSerializer({
  type: "text",
  aliases: ["org.apache.flume.serialization.BodyTextEventSerializer$Builder"],
  config,
  create: ({ appendNewline }) => ({
    terminator: appendNewline ? LF : undefined,
    serialize: ({ bodies }) => [(appendNewline && linesInPlace(bodies)) || joinBodies(bodies, appendNewline)],
  }),
});

const headerAndText = defineSerializer({
  type: "header_and_text",
  aliases: ["org.apache.flume.serialization.HeaderAndBodyTextEventSerializer$Builder"],
  config,
  create: ({ appendNewline }) => ({
    terminator: appendNewline ? LF : undefined,
    serialize: (batch) => [joinHeadersAndBodies(batch, appendNewline)],
  }),
});

export default definePlugin({ components: [text, headerAndText, json] });

/** Lines that still lie as they were read, each before its line feed, are written without a copy. */
function linesInPlace({ data, starts, ends }: Column): Buffer | undefined {
  let next = starts[0] ?? 0;
  for (let row = 0; row < starts.length; row++) {
    if (starts[row] !== next || data[ends[row]!] !== LF) return undefined;
    next = ends[row]! + 1;
  }
  return data.subarray(starts[0], next);
}

function joinBodies(bodies: Column, appendNewline: boolean): Buffer {
  const copier = new RowCopier(bodies, appendNewline ? bodies.length : 0);
  const { output } = copier;
  let at = 0;
  for (let row = 0; row < bodies.length; row++) {
    at = copier.copy(row, at);
    if (appendNewline) output[at++] = LF;
  }
  return output.subarray(0, at);
}

/** `{name=value, name=value} ` for one set of headers: text, then a value, and so on, then text. */
interface Layout {
  readonly texts: Buffer[];
  readonly values: Column[];
}

function joinHeadersAndBodies(batch: Batch, appendNewline: boolean): Buffer {
  const { bodies, length } = batch;
  const columns = [...batch.headers.values()].filter((values) => typeof values !== "string");
  const textBytes = layOut(batch, [...batch.headers.keys()]).texts.reduce(
    (sum, text) => sum + text.length,
    0,
  );
  const valueBytes = columns.reduce((sum, column) => sum + column.bytes, bodies.bytes);
  const output = Buffer.allocUnsafe(valueBytes + length * (textBytes + 1));

  const layouts = new Map<string, Layout>();
  let layout: Layout | undefined;
  let at = 0;
  for (let row = 0; row < length; row++) {
    if (!layout || !haveSameHeaders(columns, row - 1, row)) {
      const key = columns.map((column) => (column.has(row) ? "1" : "0")).join("");
      const present = () =>
        [...batch.headers].filter(([, values]) => typeof values === "string" || values.has(row));
      layout =
        layouts.get(key) ??
        layOut(
          batch,
          present().map(([name]) => name),
        );
      layouts.set(key, layout);
    }
    const { texts, values } = layout;
    for (let index = 0; index < values.length; index++) {
      at = values[index]!.copy(row, output, copyText(texts[index]!, output, at));
    }
    at = bodies.copy(row, output, copyText(texts[values.length]!, output, at));
    if (appendNewline) output[at++] = LF;
  }
  return output.subarray(0, at);
}

function haveSameHeaders(columns: readonly Column[], row: number, other: number): boolean {
  for (const column of columns) if (column.has(row) !== column.has(other)) return false;
  return true;
}

function layOut(batch: Batch, names: readonly string[]): Layout {
  const layout: Layout = { texts: [], values: [] };
  let text = "{";
  inFlumeOrder(names).forEach((name, index) => {
    const values = batch.headers.get(name)!;
    text += `${index === 0 ? "" : ", "}${name}=`;
    if (typeof values === "string") {
      text += values;
    } else {
      layout.texts.push(Buffer.from(text));
      layout.values.push(values);
      text = "";
    }
  });
  layout.texts.push(Buffer.from(`${text}} `));
  return layout;
}

function copyText(text: Buffer, output: Buffer, at: number): number {
  if (text.length > 16) output.set(text, at);
  else for (let index = 0; index < text.length; index++) output[at + index] = text[index]!;
  return at + text.length;
}
