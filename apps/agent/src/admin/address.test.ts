import { expect, test } from "vitest";
import { chooseAddress } from "./address.ts";

const choose = (admin, properties = {}, warnings = []) =>
  chooseAddress(admin, new Map(Object.entries(properties)), (warning) => warnings.push(warning));

test.each([
  ["8080", { host: "127.0.0.1", port: 8080 }],
  [":8080", { host: undefined, port: 8080 }],
  ["collector:8080", { host: "collector", port: 8080 }],
  ["[::1]:0", { host: "::1", port: 0 }],
])("--admin %s", (text, address) => expect(choose(text)).toEqual(address));

test.each(["", "collector", "::1:80", "h:65536", "http://h:80"])("--admin %j is refused", (text) =>
  expect(() => choose(text)).toThrow("such as 127.0.0.1:41414"),
);

test("Flume's properties ask for every address, and without them there is no listener", () => {
  expect(choose(undefined, { "flume.monitoring.type": "HTTP" })).toEqual({ host: undefined, port: 41414 });
  expect(choose(undefined, { "flume.monitoring.type": "http", "flume.monitoring.port": "34545" }).port).toBe(
    34545,
  );
  expect(choose(undefined, { "flume.monitoring.port": "34545" })).toBeUndefined();
  const warnings = [];
  expect(choose(undefined, { "flume.monitoring.type": "ganglia" }, warnings)).toBeUndefined();
  expect(warnings).toEqual([expect.stringContaining("/metrics/prometheus")]);
});
