import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { SqlType } from "@millrace/sql-connector";
import { CLASS_FLAGS, COMMON_FLAGS, HCATALOG_FLAGS, ignored } from "../cli/flags.ts";
import { log } from "../cli/log.ts";
import type { Tool } from "../cli/tool.ts";
import {
  DELIMITER_FLAGS,
  delimitersOf,
  INPUT_DELIMITER_FLAGS,
  type Delimiters,
} from "../formats/delimiters.ts";
import { fieldsOf, type Field } from "../formats/fields.ts";
import { recordNameOf } from "../formats/names.ts";
import { checkSourceFlags, SOURCE_FLAGS } from "../import/flags.ts";
import { openSource } from "../import/source.ts";

/** A type, and the code that makes it of the text `$`. Any other column is a string, so that it stays exact. */
const READINGS: Partial<Record<SqlType, readonly [string, string]>> = {
  boolean: ["boolean", '$ === "true"'],
  int: ["number", "Number($)"],
  long: ["bigint", "BigInt($)"],
  float: ["number", "Number($)"],
  double: ["number", "Number($)"],
  binary: ["Buffer", 'Buffer.from($.replaceAll(" ", ""), "hex")'],
};

export const codegenTool: Tool = {
  name: "codegen",
  flags: {
    ...SOURCE_FLAGS,
    ...CLASS_FLAGS,
    outdir: { value: "DIR", help: "Where to write the module; by default, here" },
    "hive-import": { help: "Read files with Hive's delimiters" },
    ...DELIMITER_FLAGS,
    ...INPUT_DELIMITER_FLAGS,
    ...COMMON_FLAGS,
    ...ignored("a module has no package", "package-name NAME"),
    ...HCATALOG_FLAGS,
  },
  check: checkSourceFlags,
  async run(args, session) {
    const { columns } = await openSource(await session.connect(), args);
    const { className } = recordNameOf(args);
    if (!/^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u.test(className))
      throw new Error("--class-name must be an identifier");
    const code = await generate(className, fieldsOf(columns, args), delimitersOf(args, "input"));
    const folder = args.text("outdir") ?? ".";
    await mkdir(folder, { recursive: true });
    await writeFile(join(folder, `${className}.ts`), code);
    log.info(`Wrote ${join(folder, `${className}.ts`)}`);
  },
};

async function generate(
  className: string,
  fields: readonly Field[],
  delimiters: Delimiters,
): Promise<string> {
  const { field, line, enclose = "", escape = "", isCsv = false, nullString, nullNonString } = delimiters;
  const members = fields.map(({ name, type }, at) => {
    const [typeName, reading] = READINGS[type] ?? ["string"];
    const cell = `cells[${at}]`;
    // Written plainly, this key would set the prototype.
    const key =
      name === "__proto__" ? '["__proto__"]' : /^[a-z_]\w*$/i.test(name) ? name : JSON.stringify(name);
    const value = reading ? `${cell} === null ? null : ${reading.replace("$", `${cell}!`)}` : `${cell}!`;
    return {
      declaration: `  /** ${type} */\n  ${key}: ${typeName} | null;\n`,
      assignment: `    ${key}: ${value},\n`,
    };
  });
  const alias = className[0]!.toUpperCase() + className.slice(1);
  const isTaken = ["Row", "Buffer", "AsyncGenerator", "AsyncIterable", "Iterable"].includes(alias);
  const generated = `export interface Row {
${members.map(({ declaration }) => declaration).join("")}}
${isTaken ? "" : `\nexport type ${alias} = Row;\n`}
const DELIMITERS = ${JSON.stringify({ field, line, enclose, escape, isCsv })};
const NULLS = ${JSON.stringify(fields.map(({ type }) => (type === "text" ? nullString : nullNonString)))};

function rowOf(cells: (string | null)[]): Row {
  return {
${members.map(({ assignment }) => assignment).join("")}  };
}`;
  const template = await readFile(new URL("../../templates/reader.ts", import.meta.url), "utf8");
  const code = template.replace(/\/\/ generated: start.*\/\/ generated: end/s, () => generated);
  return `// Written by millrace-sql codegen.\n\n${code}`;
}
