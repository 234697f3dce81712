import { availableParallelism } from "node:os";
import type { Arguments } from "../cli/arguments.ts";
import {
  CLASS_FLAGS,
  COMMON_FLAGS,
  HCATALOG_FLAGS,
  ignored,
  MAPPERS_FLAG,
  refused,
  type Flags,
} from "../cli/flags.ts";
import { DELIMITER_FLAGS, delimitersOf, INPUT_DELIMITER_FLAGS } from "../formats/delimiters.ts";
import { formatOf } from "../formats/layout.ts";

export const MAX_PARTS = 10_000;
const DEFAULT_PARTS = 4;
/** As many as fit in 256 MiB, with a heap each. */
const DEFAULT_THREADS = { parquet: 2, others: 3 };

export const SOURCE_FLAGS: Flags = {
  table: { value: "NAME", help: "The table or view to read" },
  columns: { value: "A,B,...", help: "Only these of its columns" },
  where: { value: "SQL", help: "Only the rows that meet this condition" },
  query: { value: "SQL", aliases: ["e"], help: "A SELECT to read instead, with $CONDITIONS in its WHERE" },
};

const HIVE_FLAGS: Flags = {
  "hive-import": { help: "Create a Hive table if need be, and load the files into it" },
  "hive-table": { value: "NAME", help: "Its name; by default, the table's own" },
  "hive-database": { value: "NAME", help: "Its database" },
  "hive-overwrite": { help: "Replace the rows that it has" },
  "create-hive-table": { help: "Fail if it exists" },
  "external-table-dir": { value: "PATH", help: "Make it an external table, at this place" },
  "hive-partition-key": { value: "NAME", help: "Its partition column" },
  "hive-partition-value": { value: "TEXT", help: "The partition to load" },
  "map-column-hive": { value: "COLUMN=TYPE,...", help: "Its columns' types" },
  "hive-home": { value: "DIR", help: "Where Hive is installed, instead of HIVE_HOME" },
  "hs2-url": { value: "URL", help: "The HiveServer2 for beeline to connect to" },
  "hs2-user": { value: "NAME", help: "The user there" },
  "hive-drop-import-delims": { help: "Drop \\n, \\r and \\001 from values in text files" },
  "hive-delims-replacement": { value: "TEXT", help: "Put this in their place" },
};

/** Those of `import` and of `import-all-tables`. */
export const SHARED_FLAGS: Flags = {
  "warehouse-dir": { value: "PATH", help: "The folder that holds a folder for each table" },
  "delete-target-dir": { help: "Replace the folder, once the new files are whole" },
  ...MAPPERS_FLAG,
  threads: { value: "N", help: "How many cores to use; by default, as many as fit in 256 MiB" },
  "autoreset-to-one-mapper": { help: "Read a table that has no primary key as one part" },
  "as-textfile": { help: "Write delimited text, the default" },
  "as-sequencefile": { help: "Write SequenceFiles" },
  "as-avrodatafile": { help: "Write Avro containers" },
  "as-parquetfile": { help: "Write Parquet" },
  compress: { aliases: ["z"], help: "Compress the files" },
  "compression-codec": {
    value: "NAME",
    help: "gzip, snappy, zstd, bzip2, lz4, lzop, or Hadoop's class name",
  },
  "logical-types": { help: "In Avro and Parquet, write decimals and dates as such" },
  "millisecond-times": { help: "In Avro and Parquet, cut times to milliseconds, as Sqoop does" },
  "no-validate": { help: "Do not count the rows beforehand to check the files against" },
  ...DELIMITER_FLAGS,
  ...HIVE_FLAGS,
  ...CLASS_FLAGS,
  ...COMMON_FLAGS,
  ...ignored(
    "they concern the generated class",
    ...Object.keys(INPUT_DELIMITER_FLAGS).map((name) => `${name} TEXT`),
  ),
  ...ignored("rows are always streamed", "direct", "direct-split-size BYTES", "fetch-size ROWS"),
  ...ignored("large objects stay in their rows", "inline-lob-limit BYTES"),
  ...ignored("rows are always counted", "validate"),
  ...refused("a Java class cannot be run", "validator", "validation-threshold", "validation-failurehandler"),
  ...HCATALOG_FLAGS,
  ...refused(
    "only files are written",
    ..."table create-table row-key bulkload".split(" ").map((name) => `hbase-${name}`),
    "column-family",
    ..."table column-family row-key visibility create-table batch-size max-latency zookeepers instance user password"
      .split(" ")
      .map((name) => `accumulo-${name}`),
  ),
};

export const IMPORT_FLAGS: Flags = {
  ...SOURCE_FLAGS,
  "target-dir": { value: "PATH", help: "The folder to write; by default, the table's name" },
  append: { help: "Add files to the folder if it exists" },
  "split-by": { value: "COLUMN", help: "What divides rows into parts; by default, the primary key" },
  "boundary-query": { value: "SQL", help: "A SELECT of its least and greatest value" },
  "split-limit": { value: "ROWS", help: "Make more parts, so that each has about this many rows at most" },
  incremental: { value: "MODE", help: "Only new rows: append or lastmodified" },
  "check-column": { value: "COLUMN", help: "The rising id, or the time of the last change" },
  "last-value": { value: "VALUE", aliases: ["lastvalue"], help: "Where the previous import stopped" },
  "merge-key": { value: "COLUMN", help: "With lastmodified, new rows replace old ones of the same key" },
  ...SHARED_FLAGS,
};

export function partsOf(args: Arguments): number {
  return args.count("num-mappers", MAX_PARTS) ?? DEFAULT_PARTS;
}

export function threadsOf(args: Arguments): number {
  const most = DEFAULT_THREADS[formatOf(args) === "parquet" ? "parquet" : "others"];
  return args.count("threads", MAX_PARTS) ?? Math.min(most, availableParallelism());
}

export function incrementalModeOf(args: Arguments): "append" | "lastmodified" | undefined {
  const mode = args.text("incremental")?.toLowerCase();
  if (mode === undefined || mode === "append" || mode === "lastmodified") return mode;
  throw new Error("--incremental must be append or lastmodified");
}

export function checkSourceFlags(args: Arguments): void {
  args.atMostOne("table", "query");
  if (!args.text("table") && !args.text("query")) throw new Error("--table or --query is required");
}

export function checkSharedFlags(args: Arguments): void {
  args.required("connect");
  partsOf(args);
  threadsOf(args);
  delimitersOf(args, "output");
  args.atMostOne("hive-drop-import-delims", "hive-delims-replacement");
  args.atMostOne("class-name", "package-name");
  formatOf(args);
  for (const format of ["as-sequencefile", "as-avrodatafile"]) args.atMostOne("hive-import", format);
  for (const [flag, needed] of NEEDS)
    if (args.has(flag) && !args.has(needed)) throw new Error(`--${flag} needs --${needed}`);
}

const NEEDS = [
  ["incremental", "check-column"],
  ["check-column", "incremental"],
  ["last-value", "incremental"],
  ["query", "target-dir"],
  ["external-table-dir", "hive-import"],
  ["hive-partition-key", "hive-partition-value"],
  ["hive-partition-value", "hive-partition-key"],
] as const;

export function checkImportFlags(args: Arguments): void {
  checkSourceFlags(args);
  checkSharedFlags(args);
  args.count("split-limit");
  args.atMostOne("target-dir", "warehouse-dir");
  args.atMostOne("delete-target-dir", "append");
  args.atMostOne("delete-target-dir", "incremental");
  if (args.has("target-dir")) args.required("target-dir");
  const mode = incrementalModeOf(args);
  if (args.has("merge-key") && !mode) throw new Error("--merge-key needs --incremental lastmodified");
  if (mode === "lastmodified" && args.has("hive-import"))
    throw new Error(
      "--hive-import cannot load --incremental lastmodified: a changed row would be there twice",
    );
  const query = args.text("query");
  if (query === undefined) return;
  if (!query.includes("$CONDITIONS"))
    throw new Error("--query must have $CONDITIONS in its WHERE; within double quotes, write \\$CONDITIONS");
  if (partsOf(args) > 1 && !args.has("split-by")) throw new Error("--query needs --split-by, or -m 1");
  if (args.has("hive-import") && !args.has("hive-table"))
    throw new Error("--query with --hive-import needs --hive-table");
}
