import { gunzipSync } from "node:zlib";
import { configure, Registry } from "@millrace/core";
import { expect, test } from "vitest";
import { streamWriter } from "./index.ts";

const gzip = (await configure(new Registry({}), "codec", { type: "GZIPcodec" })).create(undefined);

test.each([undefined, gzip])("a flush marks a whole file, though later writes do not wait", async (codec) => {
  const parts = [];
  const writer = streamWriter((more) => void parts.push(...more), codec);
  const texts = ["a\n".repeat(1_500_000), "", "b\n", "c\n".repeat(10)];
  const flushes = texts.map((text) => {
    void writer.write([Buffer.from(text)]);
    return writer.flush();
  });
  const lengths = await Promise.all(flushes);
  expect(await writer.end()).toBe(lengths.at(-1));
  expect(lengths[1]).toBe(lengths[0]);
  lengths.forEach((length, index) => {
    const file = Buffer.concat(parts).subarray(0, length);
    expect(String(codec ? gunzipSync(file) : file) === texts.slice(0, index + 1).join("")).toBe(true);
  });
});
