import { RowCopier, type Batch, type Column } from "@millrace/core";

const MOST_LENGTH_BYTES = 5;
/** What any layout adds to an event, apart from its headers' lengths. */
const MOST_EVENT_OVERHEAD = 20;

/** Writes at `at`, and returns where it ended. */
type Write = (output: Buffer, at: number, count: number) => number;

export type WriteBody = (bodies: Column, row: number, output: Buffer, at: number) => number;

/** Every protocol sends an event as its headers' names and values and then its body, each after its length. */
export interface EventLayout {
  readonly length: Write;
  /** Both are given the number of headers. */
  readonly beforeHeaders: Write;
  readonly beforeBody: Write;
  /** Whether a zero byte follows the body. */
  readonly hasStop: boolean;
}

export function writeVarint(output: Buffer, at: number, value: number): number {
  for (; value > 0x7f; value >>>= 7) output[at++] = value | 0x80;
  output[at] = value;
  return at + 1;
}

/** The bytes of a number. */
export function encoded(write: Write, count: number): Buffer {
  const output = Buffer.allocUnsafe(MOST_LENGTH_BYTES);
  return output.subarray(0, write(output, 0, count));
}

/** A text after its length. */
export function encodedText({ length }: EventLayout, text: string): Buffer {
  const bytes = Buffer.from(text);
  return Buffer.concat([encoded(length, bytes.length), bytes]);
}

/** No less than what `pack` makes of the events. */
export function packedBytesAtMost(batch: Batch): number {
  let perEvent = MOST_EVENT_OVERHEAD;
  let size = batch.bytes;
  for (const [name, values] of batch.headers) {
    perEvent += Buffer.byteLength(name) + 2 * MOST_LENGTH_BYTES;
    if (typeof values === "string") perEvent += Buffer.byteLength(values);
    else size += values.bytes;
  }
  return size + perEvent * batch.length;
}

/**
 * One buffer with `head`, the events and a zero byte, which ends both Avro's array and Thrift's arguments. With
 * `insteadOfBody`, the bodies are left out for the few bytes that it writes. `ends` is filled with where each event ends.
 */
export function pack(
  head: Buffer,
  batch: Batch,
  layout: EventLayout,
  insteadOfBody?: WriteBody,
  ends?: Uint32Array,
): Buffer {
  const { bodies } = batch;
  const sharedPairs: Buffer[] = [];
  const varying: { name: Buffer; values: Column }[] = [];
  for (const [name, values] of batch.headers) {
    if (typeof values === "string") sharedPairs.push(encodedText(layout, name), encodedText(layout, values));
    else varying.push({ name: encodedText(layout, name), values });
  }
  const shared = Buffer.concat(sharedPairs);
  const extraBytes = head.length + packedBytesAtMost(batch) - batch.bytes + 1;
  const copier = insteadOfBody ? undefined : new RowCopier(bodies, extraBytes);
  const output = copier?.output ?? Buffer.allocUnsafe(extraBytes);
  const { length, beforeHeaders, beforeBody, hasStop } = layout;

  let at = head.copy(output);
  for (let row = 0; row < bodies.length; row++) {
    let count = sharedPairs.length / 2;
    for (const { values } of varying) if (values.has(row)) count++;
    at = put(shared, output, beforeHeaders(output, at, count));
    for (const { name, values } of varying)
      if (values.has(row))
        at = values.copy(row, output, length(output, put(name, output, at), values.sizeOf(row)));
    at = beforeBody(output, at, count);
    at = insteadOfBody
      ? insteadOfBody(bodies, row, output, at)
      : copier!.copy(row, length(output, at, bodies.sizeOf(row)));
    if (hasStop) output[at++] = 0;
    if (ends) ends[row] = at;
  }
  output[at++] = 0;
  return output.subarray(0, at);
}

function put(bytes: Buffer, output: Buffer, at: number): number {
  if (bytes.length > 0) output.set(bytes, at);
  return at + bytes.length;
}
