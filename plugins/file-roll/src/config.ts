import { field, z } from "@millrace/core";

const PATH_MANAGERS: Record<string, "default" | "rolltime"> = {
  default: "default",
  rolltime: "rolltime",
  "org.apache.flume.formatter.output.defaultpathmanager$builder": "default",
  "org.apache.flume.formatter.output.rolltimepathmanager$builder": "rolltime",
};

/** Timers cannot be set further ahead. */
const LONGEST_INTERVAL_SECONDS = 2_147_483;

const namePart = () =>
  field
    .text()
    .refine((text) => !text.includes("/"), "must not hold a /")
    .default("");

export const config = z.object({
  "sink.directory": field.path().describe("Where the files go. It is created if need be."),
  "sink.rollInterval": field
    .integer({ min: 0 })
    .transform((seconds) => Math.min(seconds, LONGEST_INTERVAL_SECONDS))
    .default(30)
    .describe("Seconds from a file's first event until it is closed; 0 is never."),
  "sink.pathManager": field
    .parsed({ syntax: "word", shape: "default, rolltime", exact: true }, (text) => {
      if (!Object.hasOwn(PATH_MANAGERS, text.toLowerCase())) throw new Error("must be default or rolltime");
      return PATH_MANAGERS[text.toLowerCase()]!;
    })
    .default("default")
    .describe("Names are `<ms at start>-<n>`, or with `rolltime`, `<yyyyMMddHHmmss>-<n>` in local time."),
  "sink.pathManager.prefix": namePart().describe("Starts each file's name."),
  "sink.pathManager.extension": namePart().describe("Ends each file's name, after a dot."),
  "sink.serializer": field
    .component("serializer", "text")
    .meta({ exact: true })
    .describe("`text` or `header_and_text`. Both take `sink.serializer.appendNewline`."),
  "sink.batchSize": field.ignored("It writes whatever is waiting."),
});

export type Config = z.output<typeof config>;
