// What needs a real ZooKeeper, the conformance checks among it, is in tests/services/zookeeper.test.ts.

import { once } from "node:events";
import { createServer } from "node:net";
import { freePort } from "@millrace/testkit";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { parseServers, providerConfig } from "./config.ts";
import { ZooKeeperProvider } from "./provider.ts";

const providerAt = (servers, keys = {}) =>
  new ZooKeeperProvider(providerConfig.parse({ servers, ...keys }), console);

test("a connection string gives back its servers and its root", () => {
  const host = fc.oneof(fc.domain(), fc.ipV4(), fc.ipV6());
  const server = fc.record({
    host,
    port: fc.option(fc.integer({ min: 1, max: 65_535 }), { nil: undefined }),
  });
  const property = fc.property(
    fc.array(server, { minLength: 1 }),
    fc.constantFrom("", "/", "/a", "/a/b c/"),
    (servers, root) => {
      const names = servers.map(
        ({ host, port }) => (host.includes(":") ? `[${host}]` : host) + (port ? `:${port}` : ""),
      );
      expect(parseServers(names.join(", ") + root)).toMatchObject({
        servers: servers.map(({ host, port = 2181 }) => ({ host, port })),
        chroot: root.replace(/\/$/, ""),
      });
    },
  );
  fc.assert(property, { seed: 8 });
});

test.each(["", "/root", "zk:port", "zk:70000", "zk://host", "zk:2181//a", "zk/a/../b", "zk/\u0001"])(
  "%j is refused",
  (text) => {
    expect(() => parseServers(text)).toThrow(/must be such as|names no server|not a ZooKeeper path/);
  },
);

test("an agent's place is its node, whichever the servers, and no name leads outside the base path", () => {
  expect(providerAt("one,two").placeOf("a1")).toBe("zookeeper:/flume/a1");
  expect(providerAt("three/site", { basePath: "/agents/" }).placeOf("a1")).toBe("zookeeper:/site/agents/a1");
  expect(() => providerAt("one").placeOf("../a1")).toThrow("not a ZooKeeper path");
});

test.each([
  ["says nothing", () => {}, "no answer in 300 ms"],
  ["hangs up", (socket) => socket.end(), "the connection was closed"],
  ["speaks another protocol", (socket) => socket.write(Buffer.of(0, 0, 0, 1, 0)), "does not speak"],
])("a server that %s is named, and is not called again", async (_, answer, reason) => {
  let [calls, open] = [0, 0];
  const server = createServer((socket) => {
    calls++;
    open++;
    socket
      .on("error", () => {})
      .on("close", () => open--)
      .once("data", () => answer(socket));
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const servers = `127.0.0.1:${server.address().port},127.0.0.1:${await freePort()}`;
  const provider = providerAt(servers, { timeout: reason.includes("300") ? "300" : "10000" });
  const { message } = await provider.read("a").catch((error) => error);
  expect([message.includes(reason), message.includes("ECONNREFUSED")]).toEqual([true, true]);
  await expect.poll(() => [calls, open]).toEqual([1, 0]);
});
