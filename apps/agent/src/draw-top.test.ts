import { expect, test } from "vitest";
import { drawTop } from "./draw-top.ts";

const history = { rates: Array.from({ length: 15 }, () => 1200), sizes: [] };
const counters = { ChannelSize: 20_000, ChannelCapacity: 20_000, ChannelFillPercentage: 100 };
const flow = {
  agent: "edge",
  outline: {
    sources: [
      { name: "access", type: "taildir", channels: ["buffer"], interceptors: ["regex_filter", "timestamp"] },
    ],
    channels: [{ name: "buffer", type: "memory" }],
    sinks: [],
    groups: [],
  },
  components: [
    { kind: "source", name: "access", state: "running", counters: {}, history },
    { kind: "channel", name: "buffer", state: "full", counters, history, waits: { oldestMs: 12_000 } },
  ],
};
const draw = (columns) => drawTop(flow, { columns, hasColours: false });

test("on 80 columns the figures stay whole, and no screen is overrun", () => {
  expect(draw(Infinity).join("\n")).toContain("LAST 15 S");
  expect(draw(80).at(-1)).toMatch(/channel buffer.* full +1\.2K .* 20K of 20K, oldest 12 s$/);
  for (const columns of [30, 60, 80, 100])
    expect(Math.max(...draw(columns).map(({ length }) => length))).toBeLessThanOrEqual(columns);
});
