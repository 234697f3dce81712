import { CLASS_FLAGS, COMMON_FLAGS, HCATALOG_FLAGS, ignored, refused, type Flags } from "../cli/flags.ts";
import type { Tool } from "../cli/tool.ts";
import { DELIMITER_FLAGS, delimitersOf, INPUT_DELIMITER_FLAGS } from "../formats/delimiters.ts";
import { runExport } from "./run.ts";
import { modeOf } from "./target.ts";

const EXPORT_FLAGS: Flags = {
  table: { value: "NAME", help: "The table to write to, which must exist" },
  "export-dir": { value: "PATH", help: "A file, or a folder of files. * and ? match names" },
  columns: { value: "A,B,...", help: "The columns that the files hold, in their order; by default, all" },
  "update-key": {
    value: "A,B,...",
    help: "Update the rows that match on these columns, instead of inserting",
  },
  "update-mode": { value: "MODE", help: "updateonly, or allowinsert to insert a row that matches none" },
  "staging-table": { value: "NAME", help: "An empty table of the same columns, through which the rows go" },
  "clear-staging-table": { help: "Delete the rows that it has" },
  ...INPUT_DELIMITER_FLAGS,
  ...DELIMITER_FLAGS,
  ...CLASS_FLAGS,
  ...COMMON_FLAGS,
  "num-mappers": { value: "N", aliases: ["m"], status: "ignored", help: "all rows go in one transaction" },
  ...ignored("rows always go in bulk", "batch", "direct"),
  ...ignored("rows are always counted", "validate"),
  ...refused("a Java class cannot be run", "validator", "validation-threshold", "validation-failurehandler"),
  ...refused("export to a table, and call the procedure on its rows with eval", "call"),
  ...HCATALOG_FLAGS,
};

export const exportTool: Tool = {
  name: "export",
  flags: EXPORT_FLAGS,
  check(args) {
    for (const flag of ["connect", "table", "export-dir"]) args.required(flag);
    delimitersOf(args, "input");
    modeOf(args);
    args.atMostOne("staging-table", "update-key");
    if (args.has("clear-staging-table") && !args.has("staging-table"))
      throw new Error("--clear-staging-table needs --staging-table");
  },
  run: runExport,
};
