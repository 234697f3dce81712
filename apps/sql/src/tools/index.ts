import type { Tool } from "../cli/tool.ts";

export interface ToolEntry {
  readonly summary: string;
  load(): Promise<Tool>;
}

/** Each is imported only when it runs. */
export const TOOLS: Readonly<Record<string, ToolEntry>> = {
  import: {
    summary: "Copy a table or a query to files",
    load: async () => (await import("../import/index.ts")).importTool,
  },
  "import-all-tables": {
    summary: "Copy each table of a database to files",
    load: async () => (await import("../import/index.ts")).importAllTablesTool,
  },
  export: {
    summary: "Copy files to a table",
    load: async () => (await import("../export/index.ts")).exportTool,
  },
  job: {
    summary: "Save a command, and run it again from its last value",
    load: async () => (await import("../job/index.ts")).jobTool(findTool),
  },
  eval: {
    summary: "Run a statement and show its result",
    load: async () => (await import("./eval.ts")).evalTool,
  },
  "list-tables": {
    summary: "List the tables of a database",
    load: async () => (await import("./list.ts")).listTablesTool,
  },
  "list-databases": {
    summary: "List the databases of a server",
    load: async () => (await import("./list.ts")).listDatabasesTool,
  },
  codegen: {
    summary: "Write a TypeScript type and reader for a table's rows",
    load: async () => (await import("./codegen.ts")).codegenTool,
  },
};

const MISSING_TOOLS = new Map([
  ["create-hive-table", "import --hive-import creates the table"],
  ["import-mainframe", "only databases can be read"],
  ["merge", "import --merge-key merges as it imports"],
  ["metastore", "saved jobs are files, and need no server"],
]);

export async function findTool(name: string): Promise<Tool> {
  if (Object.hasOwn(TOOLS, name)) return TOOLS[name]!.load();
  const reason = MISSING_TOOLS.get(name);
  if (reason) throw new Error(`the tool ${name} is not supported: ${reason}`);
  const problem = name.startsWith("-") ? "the tool comes before its flags" : `there is no tool ${name}`;
  throw new Error(`${problem}; choose one of ${Object.keys(TOOLS).join(", ")}`);
}
