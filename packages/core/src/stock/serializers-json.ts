import { isUtf8 } from "node:buffer";
import { z } from "zod";
import type { Batch } from "../events/batch.ts";
import type { Column } from "../events/column.ts";
import { defineSerializer } from "../plugin/define.ts";

const LF = 0x0a;
const QUOTE = 0x22;
const COMMA = 0x2c;
/** The size of `\u0000`. */
const MOST_BYTES_PER_BYTE = 6;

/** For each byte that JSON text cannot hold as it is. */
const ESCAPES = Array.from({ length: 0x80 }, (_, byte) => {
  const escape = JSON.stringify(String.fromCharCode(byte)).slice(1, -1);
  return escape.length > 1 ? Buffer.from(escape) : undefined;
});
/** 1 for a byte that needs an escape, 2 for one outside ASCII. */
const CLASSES = Uint8Array.from({ length: 256 }, (_, byte) => (byte >= 0x80 ? 2 : ESCAPES[byte] ? 1 : 0));
const BODY = Buffer.from('},"body":');

export const json = defineSerializer({
  type: "json",
  aliases: ["json_lines"],
  config: z.object({}),
  create: () => ({ terminator: LF, serialize: toJsonLines }),
});

/** `{"headers":{…},"body":"…"}` on each line. A body that is not UTF-8 is `bodyBase64` instead. */
function toJsonLines(batch: Batch): Buffer[] {
  const { bodies } = batch;
  const shared: string[] = [];
  const varying: { name: Buffer; values: Column }[] = [];
  for (const [name, values] of batch.headers) {
    if (typeof values === "string") shared.push(`${JSON.stringify(name)}:${JSON.stringify(values)}`);
    else varying.push({ name: Buffer.from(`${JSON.stringify(name)}:`), values });
  }
  const head = Buffer.from(`{"headers":{${shared.join(",")}`);
  const fixedBytes = varying.reduce((sum, { name }) => sum + name.length + 3, head.length + 24);
  const usualBytes = varying.reduce(
    (sum, { values }) => sum + values.bytes,
    bodies.bytes + fixedBytes * batch.length,
  );

  const parts: Buffer[] = [];
  let output = Buffer.alloc(0);
  let at = 0;
  for (let row = 0; row < batch.length; row++) {
    let mostBytes = fixedBytes + MOST_BYTES_PER_BYTE * bodies.sizeOf(row);
    for (const { values } of varying) mostBytes += MOST_BYTES_PER_BYTE * values.sizeOf(row);
    if (at + mostBytes > output.length) {
      if (at > 0) parts.push(output.subarray(0, at));
      output = Buffer.allocUnsafe(mostBytes + Math.ceil(usualBytes * (1.1 - row / batch.length)));
      at = 0;
    }
    at = put(head, output, at);
    let isFirst = shared.length === 0;
    for (const { name, values } of varying) {
      if (!values.has(row)) continue;
      if (!isFirst) output[at++] = COMMA;
      isFirst = false;
      at = put(name, output, at);
      at = putText(values, row, output, at) || at + output.write(JSON.stringify(values.text(row)), at);
    }
    at =
      putText(bodies, row, output, put(BODY, output, at)) ||
      at + output.write(`},"bodyBase64":"${bodies.get(row)!.toString("base64")}"`, at);
    output[at++] = 0x7d;
    output[at++] = LF;
  }
  return [...parts, output.subarray(0, at)];
}

function put(bytes: Buffer, output: Buffer, at: number): number {
  for (let index = 0; index < bytes.length; index++) output[at++] = bytes[index]!;
  return at;
}

/** Returns where the quoted text ends, or 0 if the value is not UTF-8. */
function putText(column: Column, row: number, output: Buffer, at: number): number {
  const { data } = column;
  let classes = 0;
  output[at++] = QUOTE;
  for (let from = column.starts[row]!, end = column.ends[row]!; from < end; from++) {
    const byte = data[from]!;
    const itsClass = CLASSES[byte]!;
    classes |= itsClass;
    if (itsClass === 1) at = put(ESCAPES[byte]!, output, at);
    else output[at++] = byte;
  }
  output[at++] = QUOTE;
  return classes < 2 || isUtf8(column.get(row)!) ? at : 0;
}
