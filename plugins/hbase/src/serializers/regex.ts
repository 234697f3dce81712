import { compileRegex, describeError, field, RegexGuard, z, type Batch } from "@millrace/core";
import { charsetField, markLength, type Charset } from "@millrace/lines";
import { defineHBaseSerializer, type Bytes, type Cell, type Change, type KeyParts } from "../serializer.ts";
import { depositHeadersField, headerCells } from "./headers.ts";

const keys = z.object({
  regex: field.regex().prefault("(.*)").describe("Must match the whole body. A dot matches line ends too."),
  regexIgnoreCase: field.boolean().default(false).describe("Ignore the case of ASCII letters."),
  colNames: field
    .parsed({ syntax: "text", shape: "text" }, (text) => text.replace(/,+$/, "").split(","))
    .prefault("payload")
    .describe("A column for each group, with commas between. A blank after a comma is part of the name."),
  rowKeyIndex: field
    .integer()
    .default(-1)
    .describe(
      "The group, from 0, that is the row key. Its name must be `ROW_KEY`. By default keys are made up.",
    ),
  depositHeaders: depositHeadersField(),
  charset: charsetField().describe(
    "Of bodies, and of column names, stored headers and made-up keys. Groups are stored as UTF-8.",
  ),
});

type Config = z.output<typeof keys>;

const patternOf = (config: Config) =>
  compileRegex(config.regex.pattern, { dotAll: true, ignoreCase: config.regexIgnoreCase });

function check(config: Config, context: z.RefinementCtx): void {
  const { colNames, rowKeyIndex } = config;
  const report = (key: keyof Config, message: string) =>
    context.addIssue({ code: "custom", path: [key], message });
  try {
    const groups = patternOf(config).groupIndex.length - 1;
    if (groups !== colNames.length)
      report(
        "colNames",
        `needs one name for each of the regex's ${groups} groups, and has ${colNames.length}`,
      );
  } catch (error) {
    report("regex", describeError(error));
  }
  if (rowKeyIndex >= 0 && colNames[rowKeyIndex]?.toUpperCase() !== "ROW_KEY")
    report("rowKeyIndex", "the name at this place in colNames, counted from 0, must be ROW_KEY");
}

export const regex = defineHBaseSerializer({
  type: "regex",
  aliases: [
    "org.apache.flume.sink.hbase.RegexHbaseEventSerializer",
    "org.apache.flume.sink.hbase2.RegexHBase2EventSerializer",
  ],
  config: keys.superRefine(check),
  create(config) {
    const { charset, rowKeyIndex, depositHeaders } = config;
    const pattern = patternOf(config);
    const guard = new RegexGuard(pattern);
    const whole = new RegExp(`^(?:${pattern.compile("").source})$`, "u");
    const groups = pattern.groupIndex.slice(1);
    const encode = (text: string): Bytes => charset.encode(text);
    const columns = config.colNames.map(encode);

    function changeOf(batch: Batch, row: number, parts: KeyParts): Change {
      const text = decode(batch.body(row), charset);
      if (text === undefined) return { rejected: `the body is not valid ${charset.name}` };
      const match = whole.exec(text);
      if (!match) return { rejected: "the body does not match the serializer's regex" };
      const cells: Cell[] = [];
      groups.forEach((group, index) => {
        const value = match[group];
        if (index !== rowKeyIndex && value !== undefined) cells.push([columns[index]!, value]);
      });
      if (depositHeaders) cells.push(...headerCells(batch, row, encode));
      const key =
        rowKeyIndex < 0
          ? encode(`${parts.time(row)}-${parts.run}-${parts.number(row)}`)
          : (match[groups[rowKeyIndex]!] ?? "");
      return { puts: [{ key, cells }] };
    }

    return {
      ...(rowKeyIndex < 0 && { clock: "shared", hasUniqueKeys: true }),
      serialize(batch, parts) {
        const changes: Change[] = [];
        guard
          .forEach(batch.bodies, (row) => (changes[row] = changeOf(batch, row, parts)))
          .report((rows, rejected) => rows.forEach((row) => (changes[row] = { rejected })));
        return changes;
      },
    };
  },
});

/** As Java's `new String`, but undefined where that would put U+FFFD for bytes that it cannot read. */
function decode(body: Buffer, charset: Charset): string | undefined {
  const encoding = charset.encodingOf(body);
  const text = encoding.decode(encoding.isUtf8 ? body : body.subarray(markLength(body, encoding)));
  return text.includes("\ufffd") && !charset.encode(text).equals(body) ? undefined : text;
}
