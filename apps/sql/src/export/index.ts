import { COMMON_FLAGS } from "../cli/flags.ts";
import type { Tool } from "../cli/tool.ts";

// Its parts: `readFile` (../formats/read-file.ts) gives any imported file as blocks for `Connection.write`, from
// `fieldsOf(columns, args)` and `delimitersOf(args, "input")`. The flags that it shares are in ../cli/flags.ts.
export const exportTool: Tool = {
  name: "export",
  flags: COMMON_FLAGS,
  run: () => Promise.reject(new Error("export is not in this release")),
};
