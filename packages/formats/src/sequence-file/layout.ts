// A SequenceFile is a header (magic, the key's and value's class names, two flags, the codec's class name, metadata
// and 16 sync bytes) and then either records (their size, the key's size, key, value) or blocks (a count and four
// compressed buffers: the keys' sizes, the keys, the values' sizes, the values). A size of -1 and the sync bytes come
// before each block and now and then between records, so that a reader can start in the middle.

export const MAGIC = Buffer.from("SEQ\x06");
export const SYNC_BYTES = 16;
export const SYNC_ESCAPE = -1;

/** Hadoop's variable-length integer, for a value that is not negative. Returns where it ends. */
export function writeVInt(output: Uint8Array, at: number, value: number): number {
  const size = vIntSize(value) - 1;
  output[at++] = size === 0 ? value : -112 - size;
  for (let shift = 8 * (size - 1); shift >= 0; shift -= 8) output[at++] = value >>> shift;
  return at;
}

export function vIntSize(value: number): number {
  return value < 0x80 ? 1 : value < 0x100 ? 2 : value < 0x1_0000 ? 3 : value < 0x100_0000 ? 4 : 5;
}

export function vIntSizeAt(data: Uint8Array, at: number): number {
  const first = ((data[at] ?? 0) << 24) >> 24;
  return first >= -112 ? 1 : first >= -120 ? -111 - first : -119 - first;
}

/** Any negative value is given as -1. */
export function readVInt(data: Uint8Array, at: number): number {
  const first = ((data[at] ?? 0) << 24) >> 24;
  if (first >= -112 || first < -120) return Math.max(first, -1);
  let value = 0;
  for (const end = at - 112 - first; at < end;) value = 256 * value + (data[++at] ?? 0);
  return value;
}

export function vInt(value: number): Buffer {
  const bytes = Buffer.allocUnsafe(vIntSize(value));
  writeVInt(bytes, 0, value);
  return bytes;
}

/** Buffer's own method checks its arguments, which costs more than the write. */
export function writeInt(output: Uint8Array, at: number, value: number): number {
  output[at] = value >>> 24;
  output[at + 1] = value >>> 16;
  output[at + 2] = value >>> 8;
  output[at + 3] = value;
  return at + 4;
}
