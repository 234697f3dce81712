import { once } from "node:events";
import { isDeepStrictEqual } from "node:util";
import { rawSql, rowsOf, type RowBlock } from "@millrace/sql-connector";
import { COMMON_FLAGS } from "../cli/flags.ts";
import { log } from "../cli/log.ts";
import type { Tool } from "../cli/tool.ts";

const MAX_PADDED_WIDTH = 20;

export const evalTool: Tool = {
  name: "eval",
  flags: { query: { value: "SQL", aliases: ["e"], help: "The statement to run" }, ...COMMON_FLAGS },
  check: (args) => void args.required("query"),
  async run(args, session) {
    const query = args.required("query");
    // Otherwise a mistyped path would leave an empty database behind.
    const connection = await session.connect({ create: /^\s*create\s/i.test(query) });
    const blocks = connection.run(rawSql(query));
    let table: Table | undefined;
    let latest: RowBlock | undefined;
    for (let step = await blocks.next(); ; step = await blocks.next()) {
      // Where a database runs several statements at once, each result has columns of its own.
      if (latest && (step.done || !isDeepStrictEqual(step.value.columns, latest.columns))) {
        await print((table ?? (await startTable(latest))).rule);
        table = undefined;
      }
      if (step.done) return latest ? undefined : log.info(`${step.value} row(s) updated.`);
      latest = step.value;
      if (latest.rows === 0) continue;
      table ??= await startTable(latest);
      await print(textsOf(latest).map(table.line).join(""));
    }
  },
};

/** Sqoop's frame, which scripts take apart. */
interface Table {
  readonly rule: string;
  readonly line: (texts: readonly string[]) => string;
}

async function startTable(block: RowBlock): Promise<Table> {
  const names = block.columns.map(({ name }) => name);
  const rows = textsOf(block);
  const widths = names.map((name, column) =>
    rows.reduce(
      (width, row) => Math.max(width, Math.min(MAX_PADDED_WIDTH, row[column]!.length)),
      name.length,
    ),
  );
  const rule = `${"-".repeat(widths.reduce((sum, width) => sum + width + 3, 1))}\n`;
  const line: Table["line"] = (texts) =>
    `| ${texts.map((text, at) => `${text.padEnd(widths[at]!)} | `).join("")}\n`;
  await print(rule + line(names) + rule);
  return { rule, line };
}

function textsOf(block: RowBlock): string[][] {
  return rowsOf(block).map((row) =>
    row.map((cell) => (Buffer.isBuffer(cell) ? `\\x${cell.toString("hex")}` : (cell ?? "(null)"))),
  );
}

async function print(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, "drain");
}
