import { expect, test } from "vitest";
import { FlowHistory } from "./flow-history.ts";

test("of many files that are behind, ten are named and none of the bytes is left out", () => {
  const unreadBytes = Object.fromEntries(
    Array.from({ length: 14 }, (_, file) => [`${file}.log`, 100 + file]),
  );
  const history = new FlowHistory({
    plan: { name: "a", sources: [], channels: [], sinks: [], groups: [] },
    status: () => [{ kind: "source", name: "r", state: "running", counters: {}, unreadBytes }],
  });
  history.close();
  const shown = history.view().components[0].unreadBytes;
  expect(Object.keys(shown)).toHaveLength(11);
  expect(shown).toMatchObject({ "13.log": 113, "4.log": 104, "4 more": 406 });
});
