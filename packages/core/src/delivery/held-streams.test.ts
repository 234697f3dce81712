import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Batch } from "../events/batch.ts";
import { Monitor } from "../runtime/monitor.ts";
import { Condition } from "../util/async.ts";
import { BatchLog } from "./batch-log.ts";
import { Ledger } from "./ledger.ts";
import { openChannel } from "./open-channel.ts";
import { withSequence } from "./remote-streams.ts";

test("the ledger stays small however many agents have sent, and a restart still knows their repeats", async () => {
  const directory = mkdtempSync(join(tmpdir(), "held-streams-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const monitor = new Monitor("channel", "c", "test", () => {});
  const limits = { events: Infinity, bytes: Infinity, keepAliveMs: 0 };
  const open = () => {
    const store = Object.assign(new BatchLog({ directories: [directory], log: monitor.log }), {
      durable: true,
      limits,
    });
    return openChannel(store, directory, { monitor, changed: new Condition() }, new Set());
  };
  function send(channel, sender, first) {
    const sequence = { id: `sender-${sender}`, first, floor: 0 };
    channel.hear(sequence);
    return channel.put(withSequence(Batch.from([{ body: "event" }]), sequence)).accepted;
  }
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
