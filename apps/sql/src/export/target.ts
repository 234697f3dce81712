import type { Connection, Table, WriteTarget } from "@millrace/sql-connector";
import type { Arguments } from "../cli/arguments.ts";
import { columnNamed } from "../formats/fields.ts";

export interface Target extends WriteTarget {
  readonly table: Table;
}

export function modeOf(args: Arguments): WriteTarget["mode"] {
  const mode = args.text("update-mode")?.toLowerCase() ?? "updateonly";
  if (mode !== "updateonly" && mode !== "allowinsert")
    throw new Error("--update-mode must be updateonly or allowinsert");
  // As in Sqoop, a mode without a key is an insert.
  if (!args.has("update-key")) return "insert";
  return mode === "allowinsert" ? "upsert" : "update";
}

/** Where the rows go in the table that `flag` names. */
export async function findTarget(
  connection: Connection,
  args: Arguments,
  flag: string,
  names = args.list("columns"),
): Promise<Target> {
  const name = args.required(flag);
  const table = await connection.findTable(name, args.text("schema"));
  if (!table) throw new Error(`--${flag}: there is no table ${name}; list-tables shows those that there are`);
  const columns =
    names?.map((each) => columnNamed(table.columns, each, flag === "table" ? "columns" : flag)) ??
    table.columns;
  if (columns.length === 0) throw new Error("--columns is empty");
  if (new Set(columns).size < columns.length) throw new Error("--columns names a column twice");
  const keys = args.list("update-key")?.map((each) => columnNamed(columns, each, "update-key").name);
  if (keys?.length === 0) throw new Error("--update-key is empty");
  return { table, columns, mode: modeOf(args), keys };
}
