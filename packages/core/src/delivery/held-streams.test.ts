import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { Batch } from "../events/batch.ts";
import { Monitor } from "../runtime/monitor.ts";
import { Condition } from "../util/async.ts";
import { BatchLog } from "./batch-log.ts";
import { Ledger } from "./ledger.ts";
import { openChannel } from "./open-channel.ts";
import { withSequence } from "./remote-streams.ts";

const monitor = new Monitor("channel", "c", "test", () => {});
const limits = { events: Infinity, bytes: Infinity, keepAliveMs: 0 };
const SAMPLE = join(import.meta.dirname, "../../../../tests/fixtures/senders-1");

let directory;
beforeEach(() => void (directory = mkdtempSync(join(tmpdir(), "held-streams-"))));
afterEach(() => rmSync(directory, { recursive: true }));

function open() {
  const store = Object.assign(new BatchLog({ directories: [directory], log: monitor.log }), {
    durable: true,
    limits,
  });
  return openChannel(store, directory, { monitor, changed: new Condition() }, new Set());
}

function send(channel, sender, first) {
  const sequence = { id: `sender-${sender}`, first, floor: 0 };
  channel.hear(sequence);
  return channel.put(withSequence(Batch.from([{ body: "event" }]), sequence)).accepted;
}

test("the ledger stays small however many agents have sent, and a restart still knows their repeats", async () => {
  const senders = Array.from({ length: 2000 }, (_, sender) => sender);

  const first = await open();
  await Promise.all(senders.map((sender) => send(first, sender, 0)));
  while (first.hasEvents) await first.commit([(await first.take()).lease]);
  await send(first, 7, 1);
  await first.commit([(await first.take()).lease]);
  expect(Object.keys((await Ledger.peek(directory)).streams)).toHaveLength(1);
  await first.close();

  for (const restart of [1, 2]) {
    const channel = await open();
    await Promise.all([send(channel, 7, 1), ...senders.map((sender) => send(channel, sender, 0))]);
    await send(channel, 8, restart);
    expect(channel.backlog).toBe(restart);
    await channel.close();
  }
});

// In each sample, senders 0 to 39 have had their first event delivered, and sender 7 its second too.
test.each(["in-ledger", "shelved"])("an earlier release's senders, %s, are still known", async (name) => {
  cpSync(join(SAMPLE, name), directory, { recursive: true });
  for (const restart of [1, 2]) {
    const channel = await open();
    await Promise.all(Array.from({ length: 40 }, (_, sender) => send(channel, sender, 0)));
    await Promise.all([send(channel, 7, 1), send(channel, 8, restart)]);
    expect(channel.backlog).toBe(restart);
    await channel.close();
  }
});
