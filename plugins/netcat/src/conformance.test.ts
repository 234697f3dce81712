import { createSocket } from "node:dgram";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { checkSource, type Sandbox } from "@millrace/testkit";
import { expect, test } from "vitest";
import plugin from "./index.ts";

const config = ({ port }: Sandbox) => ({ bind: "127.0.0.1", port });

test("netcat keeps a source's contract", async () => {
  const rules = await checkSource({
    plugin,
    type: "netcat",
    config,
    acknowledges: true,
    send: async (texts, { port }) => {
      const replies = await text(connect(port, "127.0.0.1").end(`${texts.join("\n")}\n`));
      expect(replies).toBe("OK\n".repeat(texts.length));
    },
  });
  expect(rules).toContain("acknowledges only what is stored");
});

test("netcatudp keeps a source's contract", async () => {
  const rules = await checkSource({
    plugin,
    type: "netcatudp",
    config,
    send: async (texts, { port }) => {
      const socket = createSocket("udp4");
      for (const line of texts) {
        await new Promise((resolve) => socket.send(`${line}\n`, port, "127.0.0.1", resolve));
        await new Promise(setImmediate);
      }
      socket.close();
    },
  });
  expect(rules).toContain("loses nothing through restarts");
});
