import { checkCodec } from "@millrace/testkit";
import { expect, test } from "vitest";
import plugin from "./index.ts";

test.each(plugin.components)(
  "$type keeps the rules of a codec",
  async ({ type }) => {
    expect(await checkCodec({ plugin, type, timeoutMs: 60_000 })).toContain(
      "refuses a file that is cut short",
    );
  },
  120_000,
);
