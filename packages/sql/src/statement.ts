import type { SqlType } from "./rows.ts";

/** The text of a cell, to be bound as a value of its column's type, so that it compares as the column does. */
export interface TypedValue {
  readonly type: SqlType;
  readonly text: string;
}

/** What can be bound. A string is text. */
export type Value = string | number | bigint | Uint8Array | TypedValue | null;

/** SQL with its bound values, each of which stands between two of the texts. It survives `postMessage`. */
export interface Sql {
  readonly texts: readonly string[];
  readonly values: readonly Value[];
}

/** A tag that builds a statement. What is put in is bound, unless it is itself `Sql`. */
export function sql(template: readonly string[], ...parts: readonly (Sql | Value)[]): Sql {
  const texts = [template[0]!];
  const values: Value[] = [];
  parts.forEach((part, index) => {
    const inner = isSql(part) ? part : { texts: ["", ""], values: [part] };
    texts[texts.length - 1] += inner.texts[0]!;
    inner.values.forEach((value, at) => {
      values.push(value);
      texts.push(inner.texts[at + 1]!);
    });
    texts[texts.length - 1] += template[index + 1]!;
  });
  return { texts, values };
}

/** Text that is SQL already, such as a user's own condition. */
export function rawSql(text: string): Sql {
  return { texts: [text], values: [] };
}

export function joinSql(parts: readonly (Sql | Value)[], separator = ", "): Sql {
  return sql(["", ...parts.map((_, index) => (index + 1 < parts.length ? separator : ""))], ...parts);
}

/** For connectors: the text to send, with the database's own mark for each value. `index` starts at 0. */
export function renderSql({ texts, values }: Sql, mark: (index: number, value: Value) => string): string {
  return texts.reduce((text, next, at) => text + mark(at - 1, values[at - 1]!) + next);
}

/** For connectors: an identifier between quotes, which are doubled within it. */
export function quoteName(name: string, open = '"', close = open): Sql {
  if (name.includes("\0")) throw new Error("a name cannot hold a zero byte");
  return rawSql(open + name.replaceAll(close, close + close) + close);
}

export function isTyped(value: Value): value is TypedValue {
  return typeof value === "object" && value !== null && "text" in value;
}

function isSql(part: Sql | Value): part is Sql {
  return typeof part === "object" && part !== null && "texts" in part;
}
