// millrace-sql beside each database's own client and Sqoop, on real servers: node bench/dist/sql-import.js --help

import { createReadStream, mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Argument, Command } from "commander";
import { EXPORT_CASES, Exports, type ExportCase } from "./sql/exports.ts";
import { libraryRate } from "./sql/parquet-library.ts";
import { createOrders } from "./sql/table.ts";
import { timed, type Timing } from "./sql/timed.ts";
import { median } from "./statistics.ts";

interface Postgres {
  readonly url: string;
  readonly user: string;
  readonly password: string;
  readonly env: Record<string, string>;
  psql(input: string): string;
  stop(): Promise<void>;
}

const CASES = ["psql", "text", "avro", "sequence", "parquet", "sqoop", "memory", ...EXPORT_CASES] as const;
type Case = (typeof CASES)[number];
const MEMORY_TARGET_MIB = 256;

const program = new Command("node bench/dist/sql-import.js")
  .addArgument(new Argument("[cases...]").choices(CASES).default(["psql", "text", "avro"]))
  .option("--rows <count>", "rows in the table", Number, 5_000_000)
  .option("--runs <count>", "runs to take the median of", Number, 3)
  .option("--memory-format <flag>", "what `memory` writes", "--as-textfile")
  .parse();
const [cases] = program.processedArgs as [Case[]];
const { rows, runs, memoryFormat } = program.opts<{ rows: number; runs: number; memoryFormat: string }>();

const root = join(import.meta.dirname, "../..");
const service = async <Exports>(path: string) =>
  (await import(join(root, "tests/services", path))) as Exports;
const { startPostgres } = await service<{ startPostgres: () => Promise<Postgres> }>("postgres/service.js");
const server = await startPostgres();
const directory = mkdtempSync(join(tmpdir(), "millrace-bench-"));
const out = join(directory, "out");
const login = ["--connect", server.url, "--username", server.user, "--password", server.password];
const flagsFor = (table: string) => [...login, "--table", table, "--target-dir", `file://${out}`];
const millrace = (table: string, ...flags: string[]) =>
  timed(process.execPath, [
    join(root, "apps/sql/bin/millrace-sql.js"),
    "import",
    ...flagsFor(table),
    ...flags,
  ]);

const RUNNERS: Record<Exclude<Case, ExportCase>, () => Promise<Timing>> = {
  psql() {
    mkdirSync(out);
    return timed("psql", ["-X", "-c", `\\copy orders to '${out}/part-m-00000' csv`], server.env);
  },
  text: () => millrace("orders"),
  avro: () => millrace("orders", "--as-avrodatafile"),
  sequence: () => millrace("orders", "--as-sequencefile"),
  parquet: () => millrace("orders", "--as-parquetfile"),
  async sqoop() {
    type Sqoop = { sqoopImport: (scratch: string, flags: string[]) => string[] };
    const { sqoopImport } = await service<Sqoop>("sqoop/sqoop.js");
    return timed("java", sqoopImport(join(directory, "sqoop"), flagsFor("orders")));
  },
  memory: () =>
    millrace("orders_ten_times", memoryFormat, "--boundary-query", `SELECT 1, ${rows}`, "--split-by", "id"),
};

/** Text is counted here. Other formats are taken at the importer's word, which it checks against the database's. */
async function rowsWritten(name: Case, { output }: Timing): Promise<number> {
  if (!["psql", "text", "sqoop"].includes(name)) return Number(/Retrieved (\d+) records/.exec(output)?.[1]);
  let lines = 0;
  for (const file of readdirSync(out).filter((each) => each.startsWith("part-")))
    for await (const chunk of createReadStream(join(out, file), {
      highWaterMark: 1 << 20,
    }) as AsyncIterable<Buffer>)
      for (let at = -1; (at = chunk.indexOf(10, at + 1)) >= 0;) lines++;
  return lines;
}

const exports = new Exports(server, directory, rows);
const isExport = (name: Case): name is ExportCase => EXPORT_CASES.some((each) => each === name);

try {
  if (!cases.every((name) => name.startsWith("mysql"))) server.psql(`${createOrders(rows)}; CHECKPOINT`);
  const timings = new Map(cases.map((name) => [name, [] as Timing[]]));
  let library = NaN;
  for (let run = 0; run < runs; run++) {
    for (const name of cases) {
      if (isExport(name)) {
        timings.get(name)!.push(await exports.run(name));
        continue;
      }
      rmSync(out, { recursive: true, force: true });
      const timing = await RUNNERS[name]();
      const written = await rowsWritten(name, timing);
      if (written !== (name === "memory" ? 10 * rows : rows))
        throw new Error(`${name} wrote ${written} rows`);
      timings.get(name)!.push(timing);
      if (name === "parquet" && run === 0) library = await libraryRate(join(out, "part-m-00000.parquet"));
    }
  }

  const figure = (name: Case, key: Exclude<keyof Timing, "output"> = "seconds") =>
    median(timings.get(name)?.map((timing) => timing[key]) ?? []);
  console.log(
    `${rows} rows, median of ${runs}\n\n| Case | Seconds | Its own CPU seconds | Peak MiB |\n|---|---|---|---|`,
  );
  for (const name of cases)
    console.log(
      `| ${name} | ${figure(name).toFixed(2)} | ${figure(name, "cpuSeconds").toFixed(2)} | ${figure(name, "peakRssMiB").toFixed(0)} |`,
    );
  console.log();
  const targets = [
    ["text's time over psql's", figure("text") / figure("psql"), "at most", 1.25],
    ["Avro's time over psql's", figure("avro") / figure("psql"), "at most", 3],
    [
      "Parquet's rows per CPU second over its library's",
      rows / figure("parquet", "cpuSeconds") / library,
      "at least",
      0.8,
    ],
    ["Sqoop's time over text's", figure("sqoop") / figure("text"), "at least", 2],
    ["the export's time over psql's load", figure("export") / figure("psql-load"), "at most", 1.5],
    ["text's time over mysql's", figure("mysql-text") / figure("mysql"), "at most", 1.25],
    ["the export's time over mysql's load", figure("mysql-export") / figure("mysql-load"), "at most", 1.5],
    ["peak MiB at ten times the rows", figure("memory", "peakRssMiB"), "at most", MEMORY_TARGET_MIB],
  ] as const;
  for (const [name, value, side, limit] of targets.filter(([, value]) => !Number.isNaN(value))) {
    const isMet = side === "at most" ? value <= limit : value >= limit;
    console.log(
      `- ${isMet ? "Met" : "Missed"}: ${name} is ${value.toFixed(2)}; the target is ${side} ${limit}`,
    );
  }
} finally {
  await Promise.all([server.stop(), exports.stop()]);
  rmSync(directory, { recursive: true, force: true });
}
