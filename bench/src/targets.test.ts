import { expect, test } from "vitest";
import { Series } from "./results.ts";
import { judgeTargets } from "./targets.ts";

function rates(values, fault?) {
  const series = new Series();
  for (const eventsPerSecond of values) series.add({ figures: { eventsPerSecond }, fault });
  return series;
}

const rateVerdict = (contestants) =>
  judgeTargets({ workloads: [{ id: "W1", targetRatio: 2, contestants }], startup: {}, quiet: {} })[0].verdict;

test("the median rate is held against the fastest peer's", () => {
  const peers = { slow: rates([10]), fast: rates([100]) };
  expect(rateVerdict({ millrace: rates([1, 200, 201]), ...peers })).toBe("met");
  expect(rateVerdict({ millrace: rates([1, 199, 900]), ...peers })).toBe("missed");
});

test("wrong output meets no target", () => {
  expect(rateVerdict({ millrace: rates([900], "1 lost"), peer: rates([100]) })).toBe("missed");
});

test("there is no verdict without a rate from every peer that ran", () => {
  expect(rateVerdict({ millrace: rates([900]) })).toBe("not measured");
  expect(rateVerdict({ millrace: rates([900]), slow: rates([1]), failed: rates([]) })).toBe("not measured");
});

test("a workload with a baseline is held against Millrace's own rate there", () => {
  const tail = { id: "W1", targetRatio: 2, contestants: { millrace: rates([100]), peer: rates([900]) } };
  const verdict = (rate, ...others) => {
    const exec = { id: "exec", baseline: "W1", targetRatio: 0.7, contestants: { millrace: rates([rate]) } };
    return judgeTargets({ workloads: [exec, ...others], startup: {}, quiet: {} })[0].verdict;
  };
  expect([verdict(71, tail), verdict(69, tail), verdict(71)]).toEqual(["met", "missed", "not measured"]);
});
