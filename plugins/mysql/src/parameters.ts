import { isTyped, withoutExponent, type Value } from "@millrace/sql-connector";

export interface Parameter {
  readonly mark: string;
  readonly value: string | number | Buffer | null;
}

/** MySQL compares a number with text as two doubles, so an exact one is cast. */
export function parameterOf(value: Value): Parameter {
  if (typeof value === "bigint" || typeof value === "number") return exactNumber(String(value));
  if (value instanceof Uint8Array)
    return { mark: "?", value: Buffer.from(value.buffer, value.byteOffset, value.length) };
  if (!isTyped(value)) return { mark: "?", value };
  const { type, text } = value;
  if (type === "boolean") return exactNumber(text.replace(/^t$/, "1").replace(/^f$/, "0"));
  if (type === "int" || type === "long" || type === "decimal") return exactNumber(text);
  if (type === "timestamptz") return { mark: "CONVERT_TZ(?, '+00:00', @@session.time_zone)", value: text };
  if (type !== "float" && type !== "double") return { mark: "?", value: text };
  if (!Number.isFinite(Number(text))) throw new Error(`a value is not a finite ${type}`);
  return { mark: "?", value: type === "float" ? Math.fround(Number(text)) : Number(text) };
}

function exactNumber(written: string): Parameter {
  const value = withoutExponent(written);
  const [whole, fraction = ""] = /^[+-]?(?=\.?\d)\d*(?:\.(\d*))?$/.exec(value) ?? [];
  if (whole === undefined) throw new Error("a value is not a number");
  const isLong = !value.includes(".") && BigInt.asIntN(64, BigInt(value)) === BigInt(value);
  return { mark: isLong ? "CAST(? AS SIGNED)" : `CAST(? AS DECIMAL(65, ${fraction.length}))`, value };
}
