import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { unlessMissing } from "@millrace/core";
import { quoteName } from "@millrace/sql-connector";
import type { Arguments } from "../cli/arguments.ts";
import { log } from "../cli/log.ts";
import { columnMapOf, type Field } from "../formats/fields.ts";
import type { Layout } from "../formats/layout.ts";
import { avroIdentifier } from "../formats/names.ts";
import { isHidden } from "./staging.ts";
import type { Target } from "./target.ts";

const MAX_HIVE_PRECISION = 38;
const LZO_FORMATS =
  "INPUTFORMAT 'com.hadoop.mapred.DeprecatedLzoTextInputFormat' " +
  "OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat'";

/** The statements that create the table and move the files at `url` into it. */
export function hiveScriptOf(args: Arguments, layout: Layout, url: string): string {
  const names = (args.text("hive-table") ?? args.required("table").replace(/^.*\./, "")).split(".");
  if (names.length === 1 && args.has("hive-database")) names.unshift(args.required("hive-database"));
  const table = names.map(name).join(".");
  const mapped = columnMapOf(args, "map-column-hive", layout.fields);
  const [key, location] = [args.text("hive-partition-key"), args.text("external-table-dir")];
  if (layout.fields.some((field) => field.name.toLowerCase() === key?.toLowerCase()))
    throw new Error(`--hive-partition-key ${key} cannot also be a column that is imported`);
  const isParquet = layout.format === "parquet";
  const columns = layout.fields.map((field) => {
    const type = mapped.get(field.name) ?? hiveTypeOf(field, isParquet);
    return `${name(isParquet ? avroIdentifier(field.name) : field.name)} ${type}`;
  });
  const create = [
    `CREATE ${location ? "EXTERNAL " : ""}TABLE`,
    !args.has("create-hive-table") && "IF NOT EXISTS",
    `${table} (${columns.join(", ")})`,
    key && `PARTITIONED BY (${name(key)} STRING)`,
    isParquet ? "STORED AS PARQUET" : textStorageOf(layout),
    location && `LOCATION ${literal(location)}`,
  ];
  const load = [
    `LOAD DATA INPATH ${literal(url)}`,
    args.has("hive-overwrite") && "OVERWRITE",
    `INTO TABLE ${table}`,
    key && `PARTITION (${name(key)}=${literal(args.required("hive-partition-value"))})`,
  ];
  return [create, load].map((words) => `${words.filter(Boolean).join(" ")};\n`).join("");
}

function hiveTypeOf({ type, storage, precision, scale = 0 }: Field, isParquet: boolean): string {
  if (type === "decimal") {
    const fits = precision && precision <= MAX_HIVE_PRECISION && (!isParquet || storage === "decimal");
    return fits ? `DECIMAL(${precision},${scale})` : "STRING";
  }
  if (type === "int") return "INT";
  if (type === "long") return "BIGINT";
  if (type === "boolean") return "BOOLEAN";
  if (type === "float" || type === "double") return isParquet ? type.toUpperCase() : "DOUBLE";
  if (!isParquet || type === "text") return "STRING";
  if (type === "binary") return "BINARY";
  if (storage === "days") return "DATE";
  return storage === "micros" && type !== "time" ? "TIMESTAMP" : "BIGINT";
}

function textStorageOf({ delimiters: { field, line, escape, enclose }, codec }: Layout): string {
  if (enclose) log.warn("Hive's text tables do not know enclosed values, and will keep the quotes");
  return [
    `ROW FORMAT DELIMITED FIELDS TERMINATED BY ${octal(field)}`,
    ...(escape ? [`ESCAPED BY ${octal(escape)}`] : []),
    `LINES TERMINATED BY ${octal(line)}`,
    `STORED AS ${/lzop/i.test(codec ?? "") ? LZO_FORMATS : "TEXTFILE"}`,
  ].join(" ");
}

function name(text: string): string {
  return quoteName(text, "`").texts[0]!;
}

/** Hive's programs end a statement at any semicolon, and fill in `${...}` anywhere. */
function literal(text: string): string {
  return `'${text.replace(/['\\;$\r\n]/g, (character) => octal(character).slice(1, -1))}'`;
}

function octal(character: string): string {
  const code = character.charCodeAt(0);
  if (code > 0o177) throw new Error("--hive-import needs delimiters that are ASCII");
  return `'\\${code.toString(8).padStart(3, "0")}'`;
}

/** Runs the script if the target has files, with `hive` or `beeline`. A failure says where the script is. */
export async function loadIntoHive(
  args: Arguments,
  script: string,
  { files, path, url }: Target,
): Promise<void> {
  const hasFiles = async () => (await unlessMissing(files.list(path)))?.some((file) => !isHidden(file.name));
  if (!(await hasFiles())) return;
  const folder = await mkdtemp(join(tmpdir(), "millrace-hive-"));
  const scriptPath = join(folder, "load.hql");
  await writeFile(scriptPath, script);
  const failure = (reason: string) =>
    new Error(
      `--hive-import: ${reason}. The files are in ${url}, and the statements that load them in ${scriptPath}`,
    );

  const home = args.text("hive-home") ?? process.env["HIVE_HOME"];
  const folders = [...(home ? [join(home, "bin")] : []), ...(process.env["PATH"] ?? "").split(delimiter)];
  // Without a URL, beeline works only where it has been set up for it.
  const programs = args.has("hs2-url") ? ["beeline"] : ["hive", "beeline"];
  const program = folders
    .filter(Boolean)
    .flatMap((each) => programs.map((file) => join(each, file)))
    .find(existsSync);
  if (!program) throw failure(`there is no ${programs.join(" or ")} in HIVE_HOME or on the PATH`);
  const login = Object.entries({ "-u": args.text("hs2-url"), "-n": args.text("hs2-user") }).flatMap(
    ([flag, value]) => (value ? [flag, value] : []),
  );
  const child = spawn(program, [...login, "-f", scriptPath], {
    stdio: ["ignore", process.stderr, process.stderr],
  });
  const [code, signal] = await once(child, "exit").catch((error: Error) => [error.message]);
  if (code !== 0) throw failure(`${program} failed with ${code ?? signal}`);
  await rm(folder, { recursive: true });
  // Hive has moved the files, and the empty folder would be in the next import's way.
  if ((await hasFiles()) === false) await files.delete(path, { recursive: true });
  log.info("Hive import complete.");
}
