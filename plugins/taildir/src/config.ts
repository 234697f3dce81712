import { dirname } from "node:path";
import { backoffFields, compileRegex, expandPath, field, z, type JavaRegex } from "@millrace/core";
import { charsetField, multilineFields } from "@millrace/lines";

/** A directory, and the pattern that the whole name of a file in it must match. */
export interface FilePattern {
  readonly directory: string;
  readonly name: JavaRegex;
}

function parsePattern(text: string): FilePattern {
  const name = text.slice(text.lastIndexOf("/") + 1);
  if (name === "" || !text.includes("/"))
    throw new Error("must be a directory and then a regex for file names, such as /var/log/app/.*log");
  return { directory: expandPath(dirname(text)), name: compileRegex(name) };
}

export const config = z
  .object({
    filegroups: field.names().describe("The names of the file groups."),
    "filegroups.*": field
      .map(field.parsed({ syntax: "regex", shape: "path" }, parsePattern))
      .describe(
        "For each group: a directory, which may hold `*` and `**`, then a Java regex that a file's whole name must match.",
      ),
    "headers.*": field
      .map(field.text())
      .describe("`headers.GROUP.NAME` sets a header on the events of a group."),
    positionFile: field
      .path()
      .optional()
      .meta({ exact: true })
      .describe(
        "Flume's position file, which is read and kept current. By default, one in the state directory.",
      ),
    writePosInterval: field
      .integer({ min: 1 })
      .default(3000)
      .describe("Milliseconds between writes of that file."),
    skipToEnd: field
      .boolean()
      .default(false)
      .describe("Skip what files hold when their group is first followed."),
    fileHeader: field.boolean().default(false).describe("Put the file's path in a header."),
    fileHeaderKey: field.text().default("file").describe("The name of that header."),
    byteOffsetHeader: field
      .boolean()
      .default(false)
      .describe("Put the offset of each line in the header `byteoffset`."),
    idleTimeout: field
      .integer({ min: 0 })
      .default(120_000)
      .describe("Milliseconds without a change after which a file is closed, and a rotated one is finished."),
    flushPartialLines: field
      .boolean()
      .default(false)
      .describe("After `idleTimeout`, send a last line that has no line feed, marked `partial`."),
    maxLineLength: field
      .integer({ min: 4, max: 256 * 1024 * 1024 })
      .default(8 * 1024 * 1024)
      .describe("Bytes. A longer line is sent in pieces, each marked `partial`."),
    maxOpenFiles: field
      .integer({ min: 1 })
      .default(256)
      .describe(
        "The most files that are kept open. It takes at most a quarter of the process's descriptors.",
      ),
    maxDeletedBytes: field
      .integer({ min: 0 })
      .optional()
      .describe(
        "The most disk space that deleted files may keep while they are read. Past it, the oldest are given up and counted as lost. By default there is no limit.",
      ),
    charset: charsetField().describe(
      "The files' charset. UTF-8 passes unchanged, and any other becomes UTF-8.",
    ),
    ...multilineFields(),
    ...backoffFields(),
    batchSize: field.ignored("It reads a large block at a time."),
    maxBatchCount: field.ignored("Files always take turns."),
    cachePatternMatching: field.ignored("File events say what has changed."),
  })
  .check(({ value, issues }) => {
    for (const group of value.filegroups) {
      if (value["filegroups.*"].has(group)) continue;
      issues.push({
        code: "custom",
        message: `lists ${group}, so filegroups.${group} must give its files`,
        path: ["filegroups"],
        input: group,
      });
    }
  });

export type Config = z.output<typeof config>;

export interface FileGroup extends FilePattern {
  readonly headers: ReadonlyMap<string, string>;
}

export function groupsOf(settings: Config): FileGroup[] {
  return settings.filegroups.map((group) => ({
    ...settings["filegroups.*"].get(group)!,
    headers: new Map(
      [...settings["headers.*"]]
        .filter(([key]) => key.startsWith(`${group}.`))
        .map(([key, value]) => [key.slice(group.length + 1), value]),
    ),
  }));
}
