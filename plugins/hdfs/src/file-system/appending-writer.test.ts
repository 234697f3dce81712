import { expect, onTestFinished, test, vi } from "vitest";
import { AppendingWriter } from "./appending-writer.ts";
import { Slots } from "./slots.ts";

test("a sync ends although a flood thins out to a trickle that never pauses", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval", "performance"] });
  onTestFinished(() => void vi.useRealTimers());
  let length = 0;
  const client = {
    async append(_, chunks) {
      for await (const chunk of chunks) length += chunk.length;
    },
    status: async () => ({ length }),
  };
  const writer = new AppendingWriter(client, new Slots(4), "/f", 0);
  await writer.write([Buffer.alloc(5_000_000)]);
  let isSynced = false;
  void writer.sync().then(() => (isSynced = true));
  for (let ms = 0; ms < 4000; ms += 10) {
    await writer.write([Buffer.from("a line\n")]);
    await vi.advanceTimersByTimeAsync(10);
  }
  expect(isSynced).toBe(true);
  await writer.close();
  expect(length).toBe(writer.length);
});
