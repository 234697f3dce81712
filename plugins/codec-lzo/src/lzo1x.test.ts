import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { compress, compressedBytesAtMost, decompress } from "./lzo1x.ts";

const near = (...limits) =>
  fc.tuple(fc.constantFrom(...limits), fc.integer({ min: -2, max: 2 })).map(([a, b]) => a + b);
/** Fresh bytes and repeats, with lengths and distances around each limit of the encoding. */
const inputs = fc
  .array(
    fc.tuple(
      near(2, 4, 18, 238, 273, 528, 2048, 16_384, 49_151),
      near(3, 8, 33, 264, 288, 543),
      near(3, 2048, 16_384, 32_768, 49_151),
    ),
  )
  .map((steps) => {
    const bytes = [];
    for (const [fresh, length, distance] of steps) {
      for (const byte of createHash("shake128", { outputLength: fresh }).update(`${bytes.length}`).digest())
        bytes.push(byte % (fresh > 1000 ? 4 : 256));
      for (let left = length; left > 0; left--) bytes.push(bytes.at(-distance) ?? 0);
    }
    return Buffer.from(bytes);
  });

test("what is compressed comes back, within the stated bound", () => {
  fc.assert(
    fc.property(fc.oneof(inputs, fc.uint8Array({ max: 2, maxLength: 40 })), (plain) => {
      const packed = compress(plain);
      expect(packed.length).toBeLessThan(compressedBytesAtMost(plain.length));
      expect(decompress(packed, plain.length).equals(plain)).toBe(true);
    }),
    { seed: 7, numRuns: 300 },
  );
});

test("damaged data is refused, or gives no more than was allowed", () => {
  const packed = compress(Buffer.from("a line, a line, and another line\n".repeat(40)));
  fc.assert(
    fc.property(fc.nat(packed.length - 1), fc.nat(255), (at, byte) => {
      const attempt = () => {
        try {
          return decompress(packed.with(at, byte), 1320).length <= 1320;
        } catch (error) {
          return error.message === "the LZO data is damaged";
        }
      };
      expect(attempt()).toBe(true);
      expect(() => decompress(packed.subarray(0, at), 1320)).toThrow("damaged");
    }),
    { seed: 7, numRuns: 1000 },
  );
});
