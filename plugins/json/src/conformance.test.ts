import { checkInterceptor } from "@millrace/testkit";
import { expect, test } from "vitest";
import plugin from "./index.ts";

/** Every fifth is not JSON, and every third has no level. */
const event = (text, index) => ({
  body: index % 5 === 0 ? text : JSON.stringify({ text, time: 1e12 + index, level: index % 3 || undefined }),
});

test.each(["tag", "reject", "drop"])(
  "keeps an interceptor's contract with onInvalid = %s",
  async (onInvalid) => {
    const config = { "headers.level": "level", timestampField: "time", onInvalid };
    const rules = await checkInterceptor({
      plugin,
      type: "json",
      config,
      event,
      filters: onInvalid === "drop",
    });
    expect(rules).toContain("accounts for every event");
  },
);
