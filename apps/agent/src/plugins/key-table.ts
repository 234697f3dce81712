import { metaOf, type Definition, type z } from "@millrace/core";

/** A component's names and keys, in Markdown. */
export function keyTable({ kind, type, aliases = [], config }: Definition): string {
  const rows = Object.entries(config.shape as Record<string, z.ZodType>).map(rowOf);
  const table = [["Key", "Value", "Default", "Meaning"], ["---", "---", "---", "---"], ...rows].map(
    (cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|").replaceAll("\n", " ")).join(" | ")} |`,
  );
  return [
    `### ${code(type)} ${kind.replaceAll("_", " ")}`,
    alsoCalled(aliases),
    rows.length > 0 ? table.join("\n") : "It has no keys.",
  ]
    .filter(Boolean)
    .join("\n\n");
}

function rowOf([key, schema]: [string, z.ZodType]): string[] {
  const { shape = "text", description = "", aliases = [] } = metaOf(schema);
  return [code(key), shape, defaultOf(key, schema), `${description} ${alsoCalled(aliases)}`.trim()];
}

function defaultOf(key: string, schema: z.ZodType): string {
  const { nested, secret } = metaOf(schema);
  if (nested?.style === "list" || key.endsWith(".*") || schema.def.type === "optional") return "";
  if (nested) return nested.defaultType ? code(nested.defaultType) : "required";
  if (!schema.safeParse(undefined).success) return "required";
  const text = secret ? "" : asWritten(declaredDefault(schema));
  return text && code(text);
}

function declaredDefault(schema: z.ZodType): unknown {
  const def = schema.def as { defaultValue?: unknown; innerType?: z.ZodType; in?: z.ZodType };
  const inner = def.innerType ?? def.in;
  return def.defaultValue ?? (inner && declaredDefault(inner));
}

/** A default as a config would give it. One that is already parsed into an object cannot be shown. */
function asWritten(value: unknown): string {
  if (Array.isArray(value)) return value.map(asWritten).join(" ");
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  return typeof value === "string" ? JSON.stringify(value).slice(1, -1).replaceAll('\\"', '"') : "";
}

function alsoCalled(aliases: readonly string[]): string {
  return aliases.length > 0 ? `Also called ${aliases.map(code).join(", ")}.` : "";
}

function code(text: string): string {
  return `\`${text}\``;
}
