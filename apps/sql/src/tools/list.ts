import { COMMON_FLAGS } from "../cli/flags.ts";
import type { Tool } from "../cli/tool.ts";

export const listTablesTool: Tool = {
  name: "list-tables",
  flags: COMMON_FLAGS,
  run: async (args, session) => printLines(await (await session.connect()).listTables(args.text("schema"))),
};

export const listDatabasesTool: Tool = {
  name: "list-databases",
  flags: COMMON_FLAGS,
  run: async (_, session) => printLines(await (await session.connect()).listDatabases()),
};

function printLines(lines: readonly string[]): void {
  process.stdout.write(lines.map((line) => `${line}\n`).join(""));
}
