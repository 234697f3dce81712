import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Batch, Column, configure, Registry } from "../index.ts";

const recorded = readFileSync(new URL("../../fixtures/flume-header-and-text.jsonl", import.meta.url), "utf8")
  .trimEnd()
  .split("\n")
  .map((line) => JSON.parse(line))
  .map(({ event, headerAndTextBase64 }) => ({
    event: { headers: event.headers, body: event.body ?? Buffer.from(event.bodyBase64, "base64") },
    bytes: Buffer.from(headerAndTextBase64, "base64"),
  }));

async function serialize(keys, batch) {
  const serializer = (await configure(new Registry({}), "serializer", keys)).create({});
  return Buffer.concat(serializer.serialize(batch));
}

test("header_and_text writes Flume's bytes, for events alone and mixed in one batch", async () => {
  const keys = { type: "HEADER_AND_TEXT" };
  const alone = await Promise.all(recorded.map(({ event }) => serialize(keys, Batch.from([event]))));
  // Flume was given the events with five headers in a map of less than the default size, which orders them otherwise.
  const comparable = (bytes, index) =>
    Object.keys(recorded[index].event.headers).length === 5
      ? String(bytes)
          .split(/[{}]|, /)
          .sort()
      : bytes;
  expect(alone.map(comparable)).toEqual(recorded.map(({ bytes }, index) => comparable(bytes, index)));
  expect(await serialize(keys, Batch.from(recorded.map(({ event }) => event)))).toEqual(Buffer.concat(alone));
});

test("text writes just the events of a batch, however they lie in its buffer", async () => {
  const batch = new Batch(
    new Column(Buffer.from("a\nbb\n\nc\r\nd"), Uint32Array.of(0, 2, 5, 6, 9), Uint32Array.of(1, 4, 5, 7, 10)),
  );
  const text = async (part, keys) => String(await serialize({ type: "text", ...keys }, part));
  expect(await text(batch)).toBe("a\nbb\n\nc\nd\n");
  expect(await text(batch.slice(1, 3))).toBe("bb\n\n");
  expect(await text(batch.select([0, 2]))).toBe("a\n\n");
  expect(await text(batch, { appendNewline: "false" })).toBe("abbcd");
});
