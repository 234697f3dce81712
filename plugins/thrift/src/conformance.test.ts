import { Batch } from "@millrace/core";
import { thriftProtocol, RpcConnection } from "@millrace/flume-rpc";
import { checkSink, checkSource, TestAgent } from "@millrace/testkit";
import { describe, expect, test } from "vitest";
import plugin from "./index.ts";

describe.each([{ protocol: "compact" }, { protocol: "binary" }])("%o", { timeout: 60_000 }, (keys) => {
  test("the source conforms", async () => {
    const rules = await checkSource({
      plugin,
      type: "thrift",
      config: ({ port }) => ({ bind: "127.0.0.1", port, ...keys }),
      async send(texts, { port }) {
        const connection = new RpcConnection({
          protocol: thriftProtocol(keys.protocol),
          host: "127.0.0.1",
          port,
          batchSize: 100,
          connectTimeoutMs: 20_000,
          requestTimeoutMs: 20_000,
          deflateLevel: undefined,
          tls: { ssl: false },
        });
        await connection.open();
        await connection.send(Batch.from(texts.map((body) => ({ body })))).finally(() => connection.close());
      },
    });
    expect(rules).not.toEqual([]);
  });

  test("the sink conforms", async () => {
    let receiver;
    const rules = await checkSink({
      plugin,
      type: "thrift",
      async config({ port, defer }) {
        const agent = (receiver = new TestAgent({ plugins: [plugin] }));
        defer(() => agent.dispose());
        const lines = Object.entries({ type: "thrift", bind: "127.0.0.1", port, ...keys });
        await agent.start(lines.map(([key, value]) => `a.sources.r.${key} = ${value}\n`).join(""));
        return { hostname: "127.0.0.1", port, ...keys };
      },
      async delivered() {
        // The receiver answers once its channel holds the events, which is before its own sink has them.
        await expect.poll(() => receiver.status("channel").counters.ChannelSize, { interval: 5 }).toBe(0);
        return receiver.bodies();
      },
    });
    expect(rules).not.toEqual([]);
  });
});
