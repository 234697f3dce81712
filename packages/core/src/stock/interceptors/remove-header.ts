import { z } from "zod";
import { field } from "../../config/field.ts";
import { Batch } from "../../events/batch.ts";
import { Column } from "../../events/column.ts";
import type { JavaRegex } from "../../java/regex/index.ts";
import { defineInterceptor } from "../../plugin/define.ts";
import { RegexGuard } from "./regex-guard.ts";
import { Rejections } from "./rejections.ts";

const REMEMBERED_NAMES = 1024;

export const removeHeader = defineInterceptor({
  type: "remove_header",
  aliases: ["org.apache.flume.interceptor.RemoveHeaderInterceptor$Builder"],
  config: z.object({
    withName: field.text().optional().describe("A header to remove."),
    fromList: field.text().optional().describe("Headers to remove."),
    fromListSeparator: field
      .regex()
      .prefault("\\s*,\\s*")
      .describe("What separates the names of `fromList`."),
    matching: field.regex().optional().describe("Removes each header whose whole name matches."),
  }),
  create({ withName, fromList, fromListSeparator, matching }) {
    const listed = new Set([withName, ...(fromList === undefined ? [] : fromListSeparator.split(fromList))]);
    const matcher = matching && new NameMatcher(matching);
    return {
      intercept(batch, reject) {
        const rejections = new Rejections();
        const verdicts = matcher?.judge(batch, rejections);
        const kept = new Map(batch.headers);
        for (const name of kept.keys()) if (listed.has(name) || verdicts?.get(name)) kept.delete(name);
        rejections.report(reject);
        return rejections.removeFrom(new Batch(batch.bodies, kept, batch.origin));
      },
    };
  },
});

/** Senders choose header names, so a regex can run away on a name as it can on a body. */
class NameMatcher {
  readonly #regex: JavaRegex;
  readonly #guard: RegexGuard;
  readonly #verdicts = new Map<string, boolean>();

  constructor(regex: JavaRegex) {
    this.#regex = regex;
    this.#guard = new RegexGuard(regex);
  }

  /** Whether each header name of the batch matches. Events with a name that cannot be judged are rejected. */
  judge(batch: Batch, rejections: Rejections): ReadonlyMap<string, boolean> {
    const verdicts = this.#verdicts;
    if (verdicts.size > REMEMBERED_NAMES) verdicts.clear();
    const names = [...batch.headers.keys()].filter((name) => !verdicts.has(name));
    if (names.length === 0) return verdicts;
    const runaways = this.#guard.forEach(Column.from(names), (index) => {
      verdicts.set(names[index]!, this.#regex.matches(names[index]!));
    });
    runaways.report((indexes, reason) => {
      for (const values of indexes.map((index) => batch.column(names[index]!))) {
        for (let row = 0; row < batch.length; row++) if (values.has(row)) rejections.add(row, reason);
      }
    });
    return verdicts;
  }
}
