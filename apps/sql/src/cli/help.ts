import { dashed } from "./arguments.ts";
import type { Tool } from "./tool.ts";

export function generalHelp(tools: Readonly<Record<string, { readonly summary: string }>>): string {
  const rows = Object.entries(tools).map(([name, { summary }]) => [name, summary] as const);
  return `Usage: millrace-sql TOOL [FLAGS]\n\n${table(rows)}\nFor a tool's flags: millrace-sql help TOOL\n`;
}

export function toolHelp({ name, flags, takesCommand }: Tool): string {
  const all = Object.entries(flags);
  const rows = all
    .filter(([, { status }]) => !status)
    .map(([flag, { aliases = [], value, help }]) => {
      const spellings = [flag, ...aliases].map(dashed).join(", ");
      return [value ? `${spellings} ${value}` : spellings, help] as const;
    });
  rows.push(
    ["-D KEY=VALUE", "A Hadoop or Sqoop property"],
    ["--options-file FILE", "More flags, a word on each line"],
  );
  const list = (status: string, heading: string) => {
    const names = all.filter(([, flag]) => flag.status === status).map(([flag]) => dashed(flag));
    return `\n${heading}: ${names.join(" ")}`.replace(/(.{1,100})(?: |$)/g, "$1\n");
  };
  const usage = `Usage: millrace-sql ${name} [FLAGS]${takesCommand ? " [-- TOOL FLAGS]" : ""}`;
  return `${usage}\n\n${table(rows)}${list("ignored", "Accepted, with no effect")}${list("refused", "Not supported")}`;
}

function table(rows: readonly (readonly [string, string])[]): string {
  const width = Math.max(...rows.map(([name]) => name.length));
  return rows.map(([name, text]) => `  ${name.padEnd(width)}  ${text}\n`).join("");
}
