import { isUtf8 } from "node:buffer";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Batch } from "../events/batch.ts";
import { json } from "./serializers-json.ts";

test("each event is one line of JSON that gives back its headers and every byte of its body", () => {
  const text = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.string({ unit: "binary-ascii" }),
    fc.constant("\0".repeat(99)),
  );
  const headers = fc.dictionary(fc.constantFrom("a", 'b"', "é"), fc.oneof(text, fc.constant("same")));
  const events = fc.array(
    fc.record({ headers, body: fc.oneof(text, fc.uint8Array()).map((body) => Buffer.from(body)) }),
  );
  fc.assert(
    fc.property(events, (input) => {
      const lines = String(Buffer.concat(json.create({}, undefined).serialize(Batch.from(input)))).split(
        "\n",
      );
      expect(lines.pop()).toBe("");
      expect(lines.map((line) => JSON.parse(line))).toEqual(
        input.map(({ headers, body }) =>
          isUtf8(body) ? { headers, body: String(body) } : { headers, bodyBase64: body.toString("base64") },
        ),
      );
    }),
    { seed: 7, numRuns: 100 },
  );
});
