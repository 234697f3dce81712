import { resolve } from "node:path";
import { expandPath, field, z } from "@millrace/core";
import { charsetNamed, multilineFields } from "@millrace/lines";

const suffix = field.parsed({ syntax: "word", shape: "text" }, (text) => {
  if (text === "" || text.includes("/"))
    throw new Error("must be the end of a file name, such as .COMPLETED");
  return text;
});

const charsetName = field.parsed({ syntax: "word", shape: "charset" }, (name) => {
  charsetNamed(name);
  return name;
});

export const config = z
  .object({
    spoolDir: field.path().describe("The directory to take files from."),
    recursiveDirectorySearch: field
      .boolean()
      .default(false)
      .describe("Take files from its subdirectories too."),
    includePattern: field.regex().optional().describe("Take only files whose whole name matches."),
    ignorePattern: field
      .regex()
      .optional()
      .describe("Skip files and subdirectories whose whole name matches."),
    consumeOrder: field
      .choice("oldest", "youngest", "random")
      .default("oldest")
      .describe("Which waiting file is next, by modification time and then by name."),
    settleTime: field
      .integer({ min: 0 })
      .default(2000)
      .describe(
        "Milliseconds without a change before a file is finished. One that grew for long gets longer.",
      ),
    pollDelay: field
      .integer({ min: 1 })
      .default(500)
      .describe("Milliseconds between looks for files that no file event announced."),
    deletePolicy: field
      .choice("never", "immediate")
      .default("never")
      .describe("Whether a finished file is deleted."),
    trackingPolicy: field
      .choice("rename", "tracker_dir")
      .default("rename")
      .meta({ exact: true })
      .describe("Whether a finished file that is kept is renamed, or marked by a file in `trackerDir`."),
    fileSuffix: suffix
      .default(".COMPLETED")
      .meta({ exact: true })
      .describe("Ends the name of a finished file, or of its marker."),
    trackerDir: field
      .parsed({ syntax: "path", shape: "path" }, (text) => (text.startsWith("~") ? expandPath(text) : text))
      .default(".flumespool")
      .meta({ exact: true })
      .describe("Where positions are kept. A relative path is under `spoolDir`."),
    fileHeader: field.boolean().default(false).describe("Put the file's absolute path in a header."),
    fileHeaderKey: field.text().default("file").describe("The name of that header."),
    basenameHeader: field.boolean().default(false).describe("Put the file's name in a header."),
    basenameHeaderKey: field.text().default("basename").describe("The name of that header."),
    deserializer: field.component("deserializer", "line").describe("How a file becomes events."),
    gunzip: field
      .boolean()
      .optional()
      .describe("Unpack files that hold gzip data. By default true, except with the `blob` deserializer."),
    inputCharset: charsetName.default("UTF-8").describe("The charset of text files."),
    decodeErrorPolicy: field
      .choice("FAIL", "REPLACE", "IGNORE")
      .optional()
      .describe(
        "For bytes that are not text: set the file aside, put U+FFFD, or drop them. By default UTF-8 passes unchanged and other charsets get U+FFFD.",
      ),
    ...multilineFields(),
    "multiline.flushTimeout": multilineFields()["multiline.flushTimeout"].describe(
      "Unused: a file's last record is complete when the file is.",
    ),
    batchSize: field.ignored("It reads a large block at a time."),
    maxBackoff: field.ignored("It goes on as soon as a full channel has room."),
    bufferMaxLines: field.ignored("It has no effect in Flume either."),
    bufferMaxLineLength: field.ignored("Long lines stay whole, up to `deserializer.maxLineLength`."),
  })
  .check(({ value, issues }) => {
    const type = (value.deserializer as typeof value.deserializer | undefined)?.definition.type ?? "line";
    for (const key of ["multiline.firstLine", "multiline.continuation"] as const) {
      if (value[key] && type !== "line")
        issues.push({
          code: "custom",
          message: `joins lines, and the deserializer is ${type}; remove one`,
          path: [key],
          input: undefined,
        });
    }
  });

export type Config = z.output<typeof config>;

export function trackerDirectoryOf({ spoolDir, trackerDir }: Config): string {
  return resolve(spoolDir, trackerDir);
}
