import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";

// generated: start
export interface Row {
  id: number | null;
}

const DELIMITERS = { field: ",", line: "\n", enclose: '"', escape: "", isCsv: true };
const NULLS = ["null"];

function rowOf(cells: (string | null)[]): Row {
  return { id: cells[0] === null ? null : Number(cells[0]) };
}
// generated: end

/** The rows of an imported text file, or of a folder of them, plain or gzipped. */
export async function* readRows(path: string): AsyncGenerator<Row> {
  if ((await stat(path)).isDirectory()) {
    for (const name of (await readdir(path)).sort())
      if (!/^[._]/.test(name)) yield* readRows(join(path, name));
    return;
  }
  const file = createReadStream(path);
  const text = path.endsWith(".gz") ? pipeline(file, createGunzip(), () => {}) : file;
  yield* parseRows(text.setEncoding("utf8"));
}

/** The rows of a text, which may be divided anywhere. */
export async function* parseRows(chunks: AsyncIterable<string> | Iterable<string>): AsyncGenerator<Row> {
  const { field, line, enclose, escape, isCsv } = DELIMITERS;
  let cells: (string | null)[] = [];
  let cell = "";
  let state: "start" | "plain" | "enclosed" | "closed" = "start";
  let isEscaped = false;
  const endCell = () => {
    cells.push(cell === NULLS[cells.length] && !(isCsv && state === "closed") ? null : cell);
    [cell, state] = ["", "start"];
  };
  const endRow = () => {
    endCell();
    if (cells.length !== NULLS.length)
      throw new Error(`a row has ${cells.length} fields, not ${NULLS.length}`);
    const row = rowOf(cells);
    cells = [];
    return row;
  };
  for await (const chunk of chunks) {
    for (const character of chunk) {
      if (isEscaped) {
        [cell, isEscaped] = [cell + character, false];
      } else if (character === enclose && state !== "plain") {
        if (state === "closed") cell += character;
        state = state === "enclosed" ? "closed" : "enclosed";
      } else if (state !== "enclosed" && character === field) {
        endCell();
      } else if (state !== "enclosed" && character === line) {
        yield endRow();
      } else {
        if (character === escape && escape !== enclose) isEscaped = true;
        else cell += character;
        if (state === "start") state = "plain";
      }
    }
  }
  if (state === "enclosed" || isEscaped) throw new Error("the text ends within a field");
  if (state !== "start" || cells.length > 0) yield endRow();
}
