import { Column } from "@millrace/core";

/**
 * What a column holds, and so how its cells are written. They are text, as most databases send it, so that no value
 * passes through a JavaScript number or date.
 *
 * - `boolean`: `t` or `1`, `f` or `0`.
 * - `int`, `long`: digits that fit 32 or 64 signed bits. A wider integer is a `decimal`.
 * - `decimal`: digits with an optional sign and point, and no exponent.
 * - `float`, `double`: enough digits to give the same 32 or 64 bits again, with an optional exponent.
 * - `date`, `time`, `timestamp`: `YYYY-MM-DD`, `HH:MM:SS[.fraction]`, and both with a blank between. They have no zone.
 * - `timestamptz`: an instant, as a `timestamp` in UTC.
 * - `text`: UTF-8. Any type that is not listed here, such as a UUID, JSON or an array, is text.
 * - `binary`: the bytes themselves.
 *
 * A value that has no such form, as `NaN`, `infinity` or `0000-00-00`, is given as the database writes it. Whoever
 * converts cells must pass it on or refuse it.
 */
export type SqlType =
  | "boolean"
  | "int"
  | "long"
  | "decimal"
  | "float"
  | "double"
  | "date"
  | "time"
  | "timestamp"
  | "timestamptz"
  | "text"
  | "binary";

export interface ColumnInfo {
  readonly name: string;
  readonly type: SqlType;
  /** The constant of `java.sql.Types` that the database's JDBC driver reports, if not the usual one for `type`. */
  readonly jdbcType?: number | undefined;
  /** Of a decimal, where the column declares it. */
  readonly precision?: number | undefined;
  /** How many fraction digits a decimal, a time or a timestamp has at most, where that is known. */
  readonly scale?: number | undefined;
}

/** Some rows of a result, in one buffer. Nothing in it changes once it is handed over. */
export interface RowBlock {
  readonly columns: readonly ColumnInfo[];
  readonly rows: number;
  /** Row by row: that of a row and a column is at `row * columns.length + column`. NULL is a cell with no value. */
  readonly cells: Column;
}

export type Cell = string | Uint8Array | null;

/** Copies values, given row by row in one list, into a block. */
export function blockOf(columns: readonly ColumnInfo[], cells: readonly Cell[]): RowBlock {
  const rows = cells.length / Math.max(1, columns.length);
  return { columns, rows, cells: Column.from(cells.map((cell) => cell ?? undefined)) };
}

/** The rows of a block as text, with bytes for binary columns. It is for small results. */
export function rowsOf({ columns, rows, cells }: RowBlock): (string | Buffer | null)[][] {
  return Array.from({ length: rows }, (_, row) =>
    columns.map(({ type }, column) => {
      const index = row * columns.length + column;
      return (type === "binary" ? cells.get(index) : cells.text(index)) ?? null;
    }),
  );
}

/** Rewrites a number such as `1.5e21` without its exponent. Other text is returned as it is. */
export function withoutExponent(text: string): string {
  const [, sign, whole, fraction = "", exponent] = /^(-?)(\d+)(?:\.(\d*))?e([+-]?\d{1,4})$/i.exec(text) ?? [];
  if (whole === undefined) return text;
  const digits = whole + fraction;
  const point = whole.length + Number(exponent);
  if (point <= 0) return `${sign}0.${"0".repeat(-point)}${digits}`;
  if (point >= digits.length) return sign + digits.padEnd(point, "0");
  return `${sign}${digits.slice(0, point)}.${digits.slice(point)}`;
}

export function doubleText(value: number): string {
  return Object.is(value, -0) ? "-0" : String(value);
}

/** The fewest digits that give the same 32 bits. */
export function floatText(value: number): string {
  for (let digits = 6; digits <= 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (short !== 0 && Math.fround(short) === value) return String(short);
  }
  return doubleText(value);
}

export function decimalText(unscaled: bigint, scale: number): string {
  if (scale <= 0) return String(unscaled * 10n ** BigInt(-scale));
  const digits = String(unscaled < 0n ? -unscaled : unscaled).padStart(scale + 1, "0");
  return `${unscaled < 0n ? "-" : ""}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}
