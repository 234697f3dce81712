// tedious reads DECIMAL and MONEY into doubles, and has no option for anything else. Its row parsers look up
// `readValue` on each call, so it is wrapped here to read those types' bytes again, as text.

import { createRequire } from "node:module";
import { decimalText } from "@millrace/sql-connector";

interface Metadata {
  readonly type: { readonly name: string };
  readonly scale?: number;
}

type ReadValue = (
  data: Buffer,
  at: number,
  metadata: Metadata,
  options: unknown,
) => { value: unknown; offset: number };

const MONEY_SCALE = 4;
const parser = createRequire(import.meta.url)("tedious/lib/value-parser.js") as { readValue: ReadValue };
const driversRead = parser.readValue;

export function readNumbersExactly(): void {
  parser.readValue = readValue;
}

const readValue: ReadValue = (data, at, metadata, options) => {
  const result = driversRead(data, at, metadata, options);
  if (typeof result.value !== "number") return result;
  const { name } = metadata.type;
  if (name === "NumericN" || name === "DecimalN") {
    // A length, a sign that is 1 for plus, and the magnitude in little-endian order.
    const magnitude = BigInt(
      `0x${Buffer.from(data.subarray(at + 2, result.offset))
        .reverse()
        .toString("hex")}`,
    );
    result.value = decimalText(data[at + 1] === 1 ? magnitude : -magnitude, metadata.scale ?? 0);
  } else if (name.includes("Money")) {
    // Of eight bytes, the upper four come first.
    const start = name === "MoneyN" ? at + 1 : at;
    const high = BigInt(data.readInt32LE(start));
    result.value = decimalText(
      result.offset - start === 4 ? high : (high << 32n) + BigInt(data.readUInt32LE(start + 4)),
      MONEY_SCALE,
    );
  }
  return result;
};
