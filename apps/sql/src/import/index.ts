import { describeError } from "@millrace/core";
import type { Arguments } from "../cli/arguments.ts";
import { log } from "../cli/log.ts";
import type { Tool } from "../cli/tool.ts";
import { findByName } from "@millrace/sql-connector";
import { checkImportFlags, checkSharedFlags, IMPORT_FLAGS, SHARED_FLAGS } from "./flags.ts";
import { runImport } from "./run.ts";

export const importTool: Tool = {
  name: "import",
  flags: IMPORT_FLAGS,
  check: checkImportFlags,
  run: runImport,
};

export const importAllTablesTool: Tool = {
  name: "import-all-tables",
  flags: { "exclude-tables": { value: "A,B,...", help: "Tables to leave out" }, ...SHARED_FLAGS },
  check(args: Arguments) {
    checkSharedFlags(args);
    for (const flag of [
      "class-name",
      "hive-table",
      "map-column-java",
      "map-column-hive",
      "external-table-dir",
    ])
      if (args.has(flag)) throw new Error(`--${flag} concerns one table: use import`);
  },
  async run(args, session) {
    const names = await (await session.connect()).listTables(args.text("schema"));
    await session.disconnect();
    const tables = new Set(names.map((name) => ({ name })));
    for (const name of args.list("exclude-tables") ?? []) {
      const excluded = findByName([...tables], name);
      if (excluded) tables.delete(excluded);
      else log.warn(`--exclude-tables: there is no table ${name}`);
    }
    const failed: string[] = [];
    for (const { name: table } of tables) {
      await runImport(args.with({ flags: { table } }), session).catch((error: unknown) => {
        if (session.isInterrupted) throw error;
        log.error(`${table}: ${session.withoutPassword(describeError(error))}`);
        failed.push(table);
      });
    }
    if (failed.length > 0)
      throw new Error(`${failed.length} of ${tables.size} tables failed: ${failed.join(", ")}`);
  },
};
