import { Column, type Batch } from "@millrace/core";

/** Any number of this many digits is exact as a double. */
const EXACT_DIGITS = 15;

/** Each event's `timestamp` header as a LongWritable. Where that is missing or is no long, it is the time now. */
export function timestampKeys(batch: Batch): Column {
  const now = BigInt(Date.now());
  const header = batch.headers.get("timestamp");
  if (typeof header !== "object") {
    const key = Buffer.allocUnsafe(8);
    key.writeBigInt64BE(parseLong(header) ?? now);
    return longs(Buffer.allocUnsafe(8 * batch.length).fill(key));
  }
  const keys = Buffer.allocUnsafe(8 * batch.length);
  const view = new DataView(keys.buffer, keys.byteOffset, keys.length);
  for (let row = 0; row < batch.length; row++) {
    const time = plainNumber(header, row);
    if (time < 0) {
      view.setBigInt64(8 * row, parseLong(header.text(row)) ?? now);
    } else {
      view.setUint32(8 * row, time / 2 ** 32);
      view.setUint32(8 * row + 4, time >>> 0);
    }
  }
  return longs(keys);
}

/** -1 unless the value is a few digits and nothing else. */
function plainNumber({ data, starts, ends }: Column, row: number): number {
  const end = ends[row]!;
  let at = starts[row]!;
  if (at >= end || end - at > EXACT_DIGITS) return -1;
  let value = 0;
  for (; at < end; at++) {
    const digit = data[at]! - 0x30;
    if (digit < 0 || digit > 9) return -1;
    value = 10 * value + digit;
  }
  return value;
}

function parseLong(text = ""): bigint | undefined {
  if (!/^[+-]?\d{1,19}$/.test(text)) return undefined;
  const value = BigInt(text);
  return BigInt.asIntN(64, value) === value ? value : undefined;
}

function longs(data: Buffer): Column {
  const bounds = new Uint32Array(data.length / 8 + 1);
  for (let row = 0; row < bounds.length; row++) bounds[row] = 8 * row;
  return new Column(data, bounds.subarray(0, -1), bounds.subarray(1));
}
