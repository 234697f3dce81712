import { Column } from "@millrace/core";
import type { ColumnInfo, RowBlock } from "@millrace/sql-connector";
import type { Config } from "./config.ts";

type Spelling = (cells: Column, cell: number) => string;

const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;

/** One body for each of `rows`. A block's first column is the check column, which is left out. */
export function bodiesOf({ columns, cells }: RowBlock, rows: readonly number[], config: Config): Column {
  const isJson = config.format === "json";
  const spellings = columns
    .slice(1)
    .map((column) => (isJson ? jsonSpelling(column) : csvSpelling(column, config)));
  const separator = isJson ? "," : config["delimiter.entry"];
  return Column.from(
    rows.map((row) => {
      const values = spellings
        .map((spell, at) => spell(cells, row * columns.length + at + 1))
        .join(separator);
      return isJson ? `{${values}}` : values;
    }),
  );
}

function textOf({ type }: ColumnInfo, cells: Column, cell: number): string | undefined {
  if (type === "binary") return cells.get(cell)?.toString("base64");
  const text = cells.text(cell);
  if (type !== "boolean") return text;
  return text === "t" || text === "1" ? "true" : text === "f" || text === "0" ? "false" : text;
}

/** A decimal is a string, since most readers of JSON would round it. */
function jsonSpelling(column: ColumnInfo): Spelling {
  const key = `${JSON.stringify(column.name)}:`;
  const isNumber = ["int", "long", "float", "double"].includes(column.type);
  const bare = column.type === "boolean" ? /^(true|false)$/ : isNumber ? JSON_NUMBER : undefined;
  return (cells, cell) => {
    const text = textOf(column, cells, cell);
    return key + (text === undefined ? "null" : bare?.test(text) ? text : JSON.stringify(text));
  };
}

/** As Keedio's source writes it: NULL is empty, and a timestamp is as Java prints it. */
function csvSpelling(column: ColumnInfo, config: Config): Spelling {
  const isTimestamp = column.type.startsWith("timestamp");
  return (cells, cell) => {
    let text = textOf(column, cells, cell) ?? "";
    if (isTimestamp)
      text = text.replace(
        /(:\d\d:\d\d)(?:\.(\d*?)0*)?$/,
        (_, clock, fraction) => `${clock}.${fraction || 0}`,
      );
    const isQuoted =
      config["enclose.by.quotes"] || text.includes(config["delimiter.entry"]) || /["\r\n]/.test(text);
    return isQuoted ? `"${text.replaceAll('"', '""')}"` : text;
  };
}
