import { field, JavaZone, z } from "@millrace/core";
import { parsePath } from "./paths.ts";
import { timeReader } from "./time.ts";

const path = () => field.parsed({ syntax: "text", shape: "JSON path" }, parsePath);

export const config = z.object({
  "headers.*": field
    .map(path())
    .describe("`headers.NAME = PATH` sets the header NAME from that field of the body."),
  timestampField: path().optional().describe("The field that sets the `timestamp` header."),
  timestampFormat: field
    .parsed(
      { syntax: "text", shape: "auto, iso, seconds, millis, micros, nanos, or a Joda-Time pattern" },
      (text) => {
        timeReader(text);
        return text;
      },
    )
    .default("auto")
    .describe("How that field is written. `auto` reads ISO 8601, and tells a number's unit by its size."),
  timeZone: field
    .parsed({ syntax: "word", shape: "time zone" }, (id) => new JavaZone(id))
    .optional()
    .describe("The zone of a time that names none. By default, the agent's."),
  onInvalid: field
    .choice("tag", "drop", "reject")
    .default("tag")
    .describe(
      "A body that is not JSON goes on with `errorHeader` set, is dropped, or becomes a dead letter.",
    ),
  errorHeader: field
    .text()
    .default("jsonError")
    .describe("Is set to `invalid`, or to `timestamp` if no time can be read."),
});

export type Config = z.output<typeof config>;
