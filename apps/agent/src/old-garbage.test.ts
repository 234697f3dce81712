import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { collectOldGarbage } from "./old-garbage.ts";

test("garbage that only a full collection frees is gone within seconds", async () => {
  vi.useFakeTimers({ toFake: ["setInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  collectOldGarbage();
  const growth = Buffer.alloc(40 * 1024 * 1024);
  const garbage = (() => new WeakRef({}))();
  await nextTurn();
  vi.advanceTimersByTime(2000);
  expect([garbage.deref(), growth.at(-1)]).toEqual([undefined, 0]);
});
