// Databases guess: one reads 01/02/24 as a day in January, another as one in 2001, and SQLite stores anything. So a
// cell must look like its type before it is sent. Whether it is in range is for the database to say.

import { isUtf8 } from "node:buffer";
import type { RowBlock, SqlType } from "@millrace/sql-connector";

interface Form {
  /** The usual cell passes this, with no string made of it. */
  isPlain(this: void, data: Buffer, start: number, end: number): boolean;
  readonly others: RegExp;
  readonly problem: string;
}

const [MINUS, POINT, COLON] = [0x2d, 0x2e, 0x3a];
const NULL_HINT = "are the delimiters and --input-null-non-string right?";

const NUMBER: Form = {
  isPlain(data, start, end) {
    if (data[start] === MINUS) start++;
    let point = -1;
    for (let at = start; at < end; at++) {
      if (isDigit(data[at]!)) continue;
      if (data[at] !== POINT || point >= 0 || at === start) return false;
      point = at;
    }
    return end > start;
  },
  others: /^ *[+-]?((\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?|nan|inf|infinity) *$/i,
  problem: `is not a plain number; ${NULL_HINT}`,
};

/** MySQL would round a fraction. The words are Sqoop's for a TINYINT(1). */
const INTEGER: Form = {
  isPlain: (data, start, end) => end > start && isDigits(data, start, end),
  others: /^ *([+-]?\d+(\.0*)?|true|false) *$/i,
  problem: `is not a whole number; ${NULL_HINT}`,
};

const DATE: Form = {
  isPlain: (data, start, end) =>
    isDigit(data[start]!) &&
    data[start + 4] === MINUS &&
    data[start + 7] === MINUS &&
    (end - start === 10 ||
      (end - start === 19 && data[start + 13] === COLON) ||
      (data[start + 19] === POINT &&
        end - start > 20 &&
        end - start < 30 &&
        isDigits(data, start + 20, end))),
  others:
    /^ *(\d{4,}([-/])\d\d?\2\d\d?([ T]\d\d?:\d\d(:\d\d(\.\d+)?)?( ?(Z|UTC|[+-]00(:?00)?))?)?( BC)?|\d{7,}(\.\d+)?|-?infinity) *$/i,
  problem: `is not written as YYYY-MM-DD or YYYY-MM-DD HH:MM:SS; ${NULL_HINT}`,
};

const FORMS: Partial<Record<SqlType, Form>> = {
  boolean: {
    isPlain: (data, start, end) =>
      end - start === 1 && (data[start] === 0x74 || data[start] === 0x66 || isDigit(data[start]!)),
    others: /^ *(-?\d+|[tfyn]|true|false|yes|no|on|off) *$/i,
    problem: `is not true or false; ${NULL_HINT}`,
  },
  int: INTEGER,
  long: INTEGER,
  decimal: NUMBER,
  float: NUMBER,
  double: NUMBER,
  date: DATE,
  timestamp: DATE,
  timestamptz: {
    ...DATE,
    others: new RegExp(DATE.others.source.replace("00(:?00)", String.raw`\d\d(:?\d\d)`), "i"),
  },
  time: {
    isPlain: (data, start, end) => end - start >= 8 && data[start + 2] === COLON && isDigit(data[end - 1]!),
    others: /^ *-?\d+:\d\d(:\d\d(\.\d+)?)? *$/,
    problem: `is not written as HH:MM:SS; ${NULL_HINT}`,
  },
};

const TEXT: Form = {
  isPlain: (data, start, end) => isUtf8(data.subarray(start, end)),
  others: /(?!)/,
  problem: "is not UTF-8; convert the file, as with iconv",
};

/** The first cell that is not in a form that every database reads alike. The problem leaves the value out. */
export function findUnfitCell({ columns, cells }: RowBlock): { row: number; problem: string } | undefined {
  const { data, starts, ends } = cells;
  let used = 0;
  for (let cell = 0; cell < ends.length; cell++) used = Math.max(used, ends[cell]!);
  const textForm = isUtf8(data.subarray(0, used)) ? undefined : TEXT;
  let first = starts.length;
  let problem: string | undefined;
  columns.forEach(({ name, type }, column) => {
    const form = type === "text" ? textForm : FORMS[type];
    if (!form) return;
    for (let cell = column; cell < first; cell += columns.length) {
      const start = starts[cell]!;
      const end = ends[cell]!;
      if (start > end || form.isPlain(data, start, end) || form.others.test(cells.text(cell)!)) continue;
      const isHeading = cells.text(cell)!.toLowerCase() === name.toLowerCase();
      first = cell;
      problem = isHeading
        ? "it holds the columns' names; remove that line"
        : `the value of ${name} ${form.problem}`;
    }
  });
  return problem === undefined ? undefined : { row: Math.floor(first / columns.length), problem };
}

function isDigit(byte: number): boolean {
  return (byte - 0x30) >>> 0 <= 9;
}

function isDigits(data: Buffer, start: number, end: number): boolean {
  while (start < end && isDigit(data[start]!)) start++;
  return start === end;
}
