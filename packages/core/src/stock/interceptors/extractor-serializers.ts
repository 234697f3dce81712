import { z } from "zod";
import { field } from "../../config/field.ts";
import { JavaDateFormat } from "../../java/date/index.ts";
import { definePlugin } from "../../plugin/define.ts";
import { defineExtractorSerializer } from "./extractor-kind.ts";

const name = field.text().min(1, "must not be empty").describe("The header that this group sets.");

const passThrough = defineExtractorSerializer({
  type: "default",
  aliases: ["org.apache.flume.interceptor.RegexExtractorInterceptorPassThroughSerializer"],
  config: z.object({ name }),
  create: (config) => ({ header: config.name }),
});

const millis = defineExtractorSerializer({
  type: "millis",
  aliases: ["org.apache.flume.interceptor.RegexExtractorInterceptorMillisSerializer"],
  config: z.object({
    name,
    pattern: field
      .parsed({ syntax: "text", shape: "Joda-Time pattern" }, (text) => {
        if (text === "") throw new Error("must not be empty");
        return new JavaDateFormat(text, { dialect: "joda" });
      })
      .describe("How the group writes its time, which becomes milliseconds since 1970."),
  }),
  create({ name: header, pattern }) {
    const misfit = new Error(`the time for the header ${header} does not fit ${pattern.pattern}`);
    return {
      header,
      serialize(text) {
        const instant = pattern.parse(text);
        if (instant === undefined) throw misfit;
        return String(instant);
      },
    };
  },
});

export default definePlugin({ components: [passThrough, millis] });
