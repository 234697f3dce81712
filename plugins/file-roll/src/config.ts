import { field, z } from "@millrace/core";

const PATH_MANAGERS: Record<string, "default" | "rolltime"> = {
  default: "default",
  rolltime: "rolltime",
  "org.apache.flume.formatter.output.defaultpathmanager$builder": "default",
  "org.apache.flume.formatter.output.rolltimepathmanager$builder": "rolltime",
};

const namePart = () =>
  field
    .text()
    .refine((text) => !text.includes("/"), "must not hold a /")
    .default("");

export const config = z.object({
  "sink.directory": field.path().describe("Where the files go. It is created if need be."),
  "sink.rollInterval": field
    .integer({ min: 0 })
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
    .describe("Such as `text`, `header_and_text` or `avro_event`. Its keys go below this one."),
  "sink.batchSize": field.ignored("It writes whatever is waiting."),
});

export type Config = z.output<typeof config>;
