// An Avro object container is a header (magic, a map of metadata, a sync marker) and then blocks (a count of
// records, a size, the compressed records, the marker again).

export const MAGIC = Buffer.from("Obj\x01");
export const MARKER_BYTES = 16;
export const MOST_SIZE_BYTES = 5;

/** Writes a count or a size, which is below 2^31, as an Avro long. Returns where it ends. */
export function writeSize(output: Uint8Array, at: number, size: number): number {
  let value = 2 * size;
  for (; value > 0x7f; value >>>= 7) output[at++] = value | 0x80;
  output[at] = value;
  return at + 1;
}

export function avroSize(size: number): Buffer {
  const output = Buffer.allocUnsafe(MOST_SIZE_BYTES);
  return output.subarray(0, writeSize(output, 0, size));
}

export function avroString(text: string): Buffer {
  const bytes = Buffer.from(text);
  return Buffer.concat([avroSize(bytes.length), bytes]);
}
