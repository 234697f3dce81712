import { createSocket } from "node:dgram";
import { once } from "node:events";
import { connect } from "node:net";
import { checkSource } from "@millrace/testkit";
import { expect, test } from "vitest";
import plugin from "./index.ts";

const messagesOf = (texts) => texts.map((text) => `<13>Jan  4 12:00:00 web app: ${text}\n`);

const overTcp = (texts, { port }) =>
  once(connect(port, "127.0.0.1").end(messagesOf(texts).join("")).resume(), "close");

async function overUdp(texts, { port }) {
  const socket = createSocket("udp4");
  for (const message of messagesOf(texts)) {
    await new Promise((resolve) => socket.send(message, port, "127.0.0.1", resolve));
    // The source shares this thread, and must get its turn to read.
    await new Promise(setImmediate);
  }
  socket.close();
}

test.each([
  ["syslogtcp", "port", overTcp],
  ["multiport_syslogtcp", "ports", overTcp],
  ["syslogudp", "port", overUdp],
])("%s keeps a source's contract", async (type, portKey, send) => {
  const config = ({ port }) => ({ host: "127.0.0.1", [portKey]: port });
  const rules = await checkSource({ plugin, type, config, send });
  expect(rules).toContain("loses nothing while its channel is stuck");
});
