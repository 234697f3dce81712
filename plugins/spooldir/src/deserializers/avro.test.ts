import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { avro } from "./avro.ts";

const fixture = (name) => readFileSync(join(import.meta.dirname, "../../fixtures", name));
const { bodies } = JSON.parse(fixture("flume-avro-events.json"));
const deserializer = avro.create({ schemaType: "hash" }, undefined);

async function read(content, { isWhole = true, position = 0 } = {}) {
  const input = { isWhole, read: async (at, length) => content.subarray(at, at + length) };
  const result = { bodies: [], position, error: undefined };
  try {
    for await (const { batch, next } of deserializer.read(input, { position })) {
      result.bodies.push(...Array.from(batch, ({ body }) => body.toString("hex")));
      result.position = next.position;
    }
  } catch (error) {
    result.error = error;
  }
  return result;
}

test("a container cut anywhere but between blocks is noticed, and goes on once it is whole", async () => {
  const content = fixture("snappy.avro");
  for (let cut = 1; cut < content.length; cut++) {
    const part = content.subarray(0, cut);
    const isBetweenBlocks = part.subarray(-16).equals(content.subarray(-16));
    expect((await read(part)).error === undefined).toBe(isBetweenBlocks);
    const first = await read(part, { isWhole: false });
    expect(first.error).toBeUndefined();
    expect([...first.bodies, ...(await read(content, first)).bodies]).toEqual(bodies);
  }
});

test("Flume's offset, which is that of the marker before a block, resumes at that block", async () => {
  const content = fixture("snappy.avro");
  const marker = content.subarray(-16);
  const position = content.indexOf(marker, content.indexOf(marker) + 1);
  expect((await read(content, { position })).bodies).toEqual(bodies.slice(2));
});

test("damage gives an error or every record, and never a quiet loss", async () => {
  const codecs = fc.constantFrom("null", "deflate", "snappy", "bzip2");
  const property = fc.asyncProperty(codecs, fc.nat(), fc.nat(255), async (codec, at, byte) => {
    const content = fixture(`${codec}.avro`);
    content[at % content.length] = byte;
    const result = await read(content);
    expect(result.error instanceof Error || result.bodies.length === bodies.length).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 600 });
});
