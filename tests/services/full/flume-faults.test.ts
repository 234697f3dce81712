// One end of a hop between Flume and Millrace fails under load.

import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { auditLines } from "../../audit.ts";
import { workspace } from "../../binary.ts";
import {
  DIRECTIONS,
  expectInEach,
  startReceiver,
  startSender,
  withPorts,
  writeLog,
} from "../flume/agents.ts";

const KILLS = 2;
const LINES_PER_ROUND = 5000;
/** What the avro and thrift sources of Flume log when the channel refuses a batch. */
const REFUSED = /Unable to process event batch|could not append events/;

const onDisk = (space, role) => ({
  type: "file",
  capacity: 1_000_000,
  checkpointDir: space.at(role, "checkpoint"),
  dataDirs: space.at(role, "data"),
});

/** Leaves out the part of a line with which a killed Flume may have ended a file. */
const wholeLines = (space, folder) =>
  readdirSync(space.at(folder))
    .map((name) => readFileSync(space.at(folder, name), "utf8"))
    .map((text) => text.slice(0, text.lastIndexOf("\n") + 1))
    .join("");

describe.each(["avro", "thrift"])("%s", (type) => {
  describe.each(DIRECTIONS)("from $from to $to", ({ from, to }) => {
    test.for(["sender", "receiver"])(
      "no line is lost when the %s is killed",
      async (victim, { annotate }) => {
        const space = workspace();
        const hops = await withPorts({ out: { type } });
        const start = {
          receiver: () =>
            startReceiver(space, to, hops, { channel: onDisk(space, "receiver"), serializer: "text" }),
          sender: () => startSender(space, from, hops, { channel: onDisk(space, "sender") }),
        };
        space.write("app.log", "");
        const agents = { receiver: await start.receiver(), sender: await start.sender() };

        let [sent, line] = ["", 0];
        const append = (count) => {
          const more = Array.from({ length: count }, () => `${line++} ${"-".repeat(line % 200)}\n`).join("");
          appendFileSync(space.at("app.log"), more);
          sent += more;
        };
        for (let kill = 0; kill < KILLS; kill++) {
          const before = space.outputBytes();
          append(LINES_PER_ROUND);
          // Lines keep coming up to the kill, so that it always finds some on their way.
          while (space.outputBytes() === before) await sleep(10).then(() => append(10));
          await agents[victim].stop("SIGKILL");
          append(LINES_PER_ROUND);
          agents[victim] = await start[victim]();
        }

        const audit = () => auditLines(sent, wholeLines(space, "out"));
        await expect.poll(audit, { interval: 500, timeout: 120_000 }).toMatchObject({ lost: 0, torn: 0 });
        await annotate(`${audit().repeated} of ${line} lines were repeated`);
      },
    );
  });

  test("a Flume receiver with a small transactionCapacity takes every batch of that batch-size", async () => {
    const space = workspace();
    const expected = writeLog(space, 3000);
    const hops = await withPorts({ out: { type, sink: { "batch-size": 10 } } });
    const channel = { transactionCapacity: 10, capacity: 100_000 };
    const receiver = await startReceiver(space, "Flume", hops, { channel });
    await startSender(space, "Millrace", hops);
    await expectInEach(space, ["out"], expected);
    expect(receiver.stderr).not.toMatch(REFUSED);
  });

  test("batches above a Flume receiver's transactionCapacity are kept until it is raised", async () => {
    const space = workspace();
    const expected = writeLog(space, 2000);
    const hops = await withPorts({ out: { type } });
    const receiver = await startReceiver(space, "Flume", hops, { channel: { transactionCapacity: 10 } });
    await startSender(space, "Millrace", hops);
    await expect.poll(() => receiver.stderr).toMatch(REFUSED);
    await receiver.stop();
    await startReceiver(space, "Flume", hops);
    await expectInEach(space, ["out"], expected);
  });
});
