import { z } from "zod";
import { field } from "../../config/field.ts";
import { defineInterceptor } from "../../plugin/define.ts";
import { ColumnText } from "./column-text.ts";
import { RegexGuard } from "./regex-guard.ts";

export const regexFilter = defineInterceptor({
  type: "regex_filter",
  aliases: ["org.apache.flume.interceptor.RegexFilteringInterceptor$Builder"],
  config: z.object({
    regex: field.regex().prefault(".*").describe("Is looked for anywhere in the body."),
    excludeEvents: field
      .boolean()
      .default(false)
      .describe("Drop the events that match, instead of the others."),
  }),
  create({ regex, excludeEvents }) {
    const guard = new RegexGuard(regex);
    const asBytes = regex.worksOnBytes("test");
    return {
      intercept(batch, reject) {
        const texts = new ColumnText(batch.bodies, asBytes);
        const isKept = new Uint8Array(batch.length);
        const rejections = guard.forEach(batch.bodies, (row) => {
          isKept[row] = regex.test(texts.at(row)) === excludeEvents ? 0 : 1;
        });
        rejections.report(reject);
        return batch.filter((row) => isKept[row] === 1 && !rejections.has(row));
      },
    };
  },
});
