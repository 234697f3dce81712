// LZO1X is a series of instructions. Each copies bytes from earlier in the output (a match), and then as many literal
// bytes, 0 to 3, as its bits SS say. H is the byte after the instruction, and W the two bytes after it and its
// length, low byte first, holding 14 bits of distance and then SS.
//
//   1LLDDDSS H   5 to 8 bytes, from 1 + 8H + D back
//   01LDDDSS H   3 or 4 bytes, from as far
//   001LLLLL W   2 + L bytes, from 1 + D back
//   0001HLLL W   2 + L bytes, from 16384 + 16384H + D back. Exactly 16384 ends the stream
//   0000LLLL     after a match with no literals: 3 + L literals
//   0000DDSS H   after 1 to 3 literals: 2 bytes, from 1 + 4H + D back. After more: 3 bytes, from 2048 further
//
// An L of 0 stands for its largest value, plus 255 for each zero byte that follows, plus the byte after those. A first
// byte above 17 gives that many literals, less 17.

const NEAR = 2048;
const MIDDLE = 16_384;
const FAR = 49_151;
const MIN_MATCH = 4;
const HASH_BITS = 14;

/** Where each hash of four bytes was last seen. */
const seen = new Int32Array(1 << HASH_BITS);

/** Room enough for what `compress` makes of any input. */
export function compressedBytesAtMost(plainBytes: number): number {
  return plainBytes + (plainBytes >>> 4) + 67;
}

/** Greedy, with one candidate for each place. Writes to `output` from `start`, and returns where it ended. */
export function compressInto(input: Uint8Array, output: Uint8Array, start: number): number {
  const { length } = input;
  const source = new DataView(input.buffer, input.byteOffset, length);
  const lastStart = length - MIN_MATCH;
  seen.fill(0);
  let out = start;
  let anchor = 0;
  // A stream cannot open with a match.
  let at = 1;
  while (at <= lastStart) {
    const word = source.getInt32(at, true);
    const hash = Math.imul(word, 0x9e3779b1) >>> (32 - HASH_BITS);
    let from = seen[hash]!;
    seen[hash] = at;
    const distance = at - from;
    if (distance > FAR || source.getInt32(from, true) !== word) {
      // The longer nothing has matched, the less often it looks.
      at += 1 + ((at - anchor) >>> 5);
      continue;
    }
    let end = at + MIN_MATCH;
    while (end <= lastStart && source.getInt32(end, true) === source.getInt32(end - distance, true)) end += 4;
    while (end < length && input[end] === input[end - distance]) end++;
    for (; at > anchor && from > 0 && input[at - 1] === input[from - 1]; from--) at--;
    if (at > anchor) out = writeLiterals(input, anchor, at, output, out);
    out = writeMatch(output, out, end - at, distance);
    anchor = at = end;
  }
  if (length > anchor) out = writeLiterals(input, anchor, length, output, out);
  output[out++] = 0x11;
  output[out++] = 0;
  output[out++] = 0;
  return out;
}

function writeLiterals(input: Uint8Array, from: number, to: number, output: Uint8Array, out: number): number {
  const count = to - from;
  if (from === 0 && count <= 255 - 17) output[out++] = 17 + count;
  // Every match has its SS in its last byte but one.
  else if (count <= 3) output[out - 2]! |= count;
  else out = writeLength(output, out, 0, 15, count - 3);
  if (count > 48) output.set(input.subarray(from, to), out);
  else for (let index = 0; index < count; index++) output[out + index] = input[from + index]!;
  return out + count;
}

function writeMatch(output: Uint8Array, out: number, length: number, distance: number): number {
  if (length <= 8 && distance <= NEAR) {
    output[out] = ((length - 1) << 5) | (((distance - 1) & 7) << 2);
    output[out + 1] = (distance - 1) >>> 3;
    return out + 2;
  }
  const stored = distance - (distance <= MIDDLE ? 1 : MIDDLE);
  if (distance <= MIDDLE) out = writeLength(output, out, 0x20, 31, length - 2);
  else out = writeLength(output, out, 0x10 | ((stored >>> 14) << 3), 7, length - 2);
  output[out] = stored << 2;
  output[out + 1] = stored >>> 6;
  return out + 2;
}

function writeLength(
  output: Uint8Array,
  out: number,
  instruction: number,
  most: number,
  length: number,
): number {
  output[out++] = instruction | (length <= most ? length : 0);
  if (length <= most) return out;
  for (length -= most; length > 255; length -= 255) output[out++] = 0;
  output[out] = length;
  return out + 1;
}

export function compress(input: Uint8Array): Uint8Array {
  const output = Buffer.allocUnsafe(compressedBytesAtMost(input.length));
  return output.subarray(0, compressInto(input, output, 0));
}

/** Throws if the input is not one whole stream of at most `maxBytes`. */
export function decompress(input: Uint8Array, maxBytes: number): Buffer {
  const output = Buffer.allocUnsafe(Math.min(maxBytes, 256 * input.length));
  let at = 0;
  let out = 0;
  const next = () => input[at++] ?? fail();
  const lengthOf = (instruction: number, most: number) => {
    if (instruction & most) return instruction & most;
    let length = most;
    for (; input[at] === 0; at++) length += 255;
    return length + next();
  };
  /** How many literals came last. */
  let literals = input[0]! > 17 ? next() - 17 : 0;
  for (;;) {
    if (at + literals > input.length || out + literals > output.length) fail();
    for (const end = at + literals; at < end;) output[out++] = input[at++]!;
    const instruction = next();
    let length: number;
    let distance: number;
    let tail = instruction;
    if (instruction >= 0x40) {
      length = 1 + (instruction >>> 5);
      distance = 1 + ((instruction >>> 2) & 7) + 8 * next();
    } else if (instruction >= 0x10) {
      length = 2 + lengthOf(instruction, instruction >= 0x20 ? 31 : 7);
      tail = next() | (next() << 8);
      distance = (tail >>> 2) + (instruction >= 0x20 ? 1 : instruction & 8 ? 2 * MIDDLE : MIDDLE);
      if (instruction < 0x20 && distance === MIDDLE)
        return at === input.length ? output.subarray(0, out) : fail();
    } else if (literals === 0) {
      literals = 3 + lengthOf(instruction, 15);
      continue;
    } else {
      length = literals > 3 ? 3 : 2;
      distance = 1 + (instruction >>> 2) + 4 * next() + (literals > 3 ? NEAR : 0);
    }
    if (distance > out || out + length > output.length) fail();
    for (const end = out + length; out < end; out++) output[out] = output[out - distance]!;
    literals = tail & 3;
  }
}

function fail(): never {
  throw new Error("the LZO data is damaged");
}
