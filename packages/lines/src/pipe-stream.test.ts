import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { constants, mkdtempSync, openSync, rmSync } from "node:fs";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { PipeStream } from "./pipe-stream.ts";

function openPipe() {
  const directory = mkdtempSync(join(tmpdir(), "millrace-pipe-"));
  const path = join(directory, "pipe");
  execFileSync("mkfifo", [path]);
  const reader = new PipeStream(openSync(path, constants.O_RDONLY | constants.O_NONBLOCK));
  const writer = new Socket({ fd: openSync(path, "w"), readable: false });
  rmSync(directory, { recursive: true });
  return { reader, writer };
}

test("every byte arrives in order, whatever the sizes of the writes and wherever the reader pauses", async () => {
  const sizes = fc.array(fc.oneof(fc.nat(100), fc.nat(70_000), fc.nat(2_500_000)), { maxLength: 8 });
  const property = fc.asyncProperty(sizes, fc.integer({ min: 1, max: 4 }), async (lengths, pauseEvery) => {
    const { reader, writer } = openPipe();
    const chunks = [];
    reader.on("data", (chunk) => {
      if (chunks.push(chunk) % pauseEvery > 0) return;
      reader.pause();
      setTimeout(() => reader.resume(), 1);
    });
    const ended = once(reader, "end");
    const written = lengths.map((length, index) => Buffer.alloc(length, `write ${index} of ${length};`));
    for (const bytes of written) await new Promise((done) => writer.write(bytes, done));
    writer.destroy();
    await ended;
    expect(Buffer.concat(chunks).equals(Buffer.concat(written))).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
});

test("a burst is passed on although the pipe stays open", async () => {
  const { reader, writer } = openPipe();
  let received = 0;
  reader.on("data", (chunk) => (received += chunk.length));
  writer.write(Buffer.alloc(200_000));
  await expect.poll(() => received).toBe(200_000);
  writer.destroy();
});
