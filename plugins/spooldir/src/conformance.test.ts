import { mkdir, rename, writeFile } from "node:fs/promises";
import { checkDeserializer, checkSource } from "@millrace/testkit";
import { expect, test } from "vitest";
import plugin from "./index.ts";

const linesOf = (texts) => `${texts.join("\n")}\n`;

/** An Avro container of strings, two to a block. */
function containerOf(texts) {
  const marker = Buffer.alloc(16, 7);
  // Each number here is below 64, and so takes one byte.
  const number = (value) => Buffer.of(2 * value);
  const sized = (bytes) => Buffer.concat([number(bytes.length), Buffer.from(bytes)]);
  const parts = [
    Buffer.from("Obj\u0001"),
    number(1),
    sized("avro.schema"),
    sized('"string"'),
    number(0),
    marker,
  ];
  for (let at = 0; at < texts.length; at += 2) {
    const records = texts.slice(at, at + 2).map(sized);
    parts.push(number(records.length), sized(Buffer.concat(records)), marker);
  }
  return Buffer.concat(parts);
}

test("keeps a source's contract", async () => {
  const rules = await checkSource({
    plugin,
    type: "spooldir",
    config: async ({ directory }) => {
      await mkdir(`${directory}/spool`);
      return { spoolDir: `${directory}/spool`, settleTime: 0, pollDelay: 20 };
    },
    send: async (texts, { directory }) => {
      await writeFile(`${directory}/new`, linesOf(texts));
      await rename(`${directory}/new`, `${directory}/spool/${texts[0]}.log`);
    },
  });
  expect(rules).toContain("emits again what was not stored");
});

test.each([
  ["line", linesOf],
  ["blob", linesOf],
  ["avro", containerOf],
])("%s keeps a deserializer's contract", async (type, file) => {
  const rules = await checkDeserializer({ plugin, type, file });
  expect(rules).toContain("gives the same events when it resumes a growing file");
});
