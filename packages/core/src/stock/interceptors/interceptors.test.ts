import { readFileSync } from "node:fs";
import { lookup } from "node:dns/promises";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { Batch, Column, configure, JavaRegex, Registry } from "../../index.ts";
import { ColumnText } from "./column-text.ts";
import { RegexGuard } from "./regex-guard.ts";

vi.mock("node:os", async (original) => ({ ...(await original()), hostname: () => "web1" }));
vi.mock("node:dns/promises", () => ({
  lookup: vi.fn(async () => ({ address: "127.0.0.7" })),
  lookupService: async () => ({ hostname: "web1.example" }),
}));
process.env.TZ = "UTC";

const warnings = [];
const context = {
  create: (component) => component.create(context),
  log: { warn: (text) => warnings.push(text) },
};

async function create(keys) {
  const interceptor = (await configure(new Registry({}), "interceptor", keys)).create(context);
  await interceptor.start?.();
  return (events) => {
    const given = Batch.from(events.map((event) => (event.body === undefined ? { body: event } : event)));
    const ends = Float64Array.from(events, (_, row) => row + 1);
    const rejected = [];
    const batch = interceptor.intercept(
      given.withOrigin({ stream: "s", from: 0, to: ends.length, ends }),
      (rows, reason) => rejected.push({ rows, reason }),
    );
    return {
      headers: Array.from(batch, ({ headers }) => ({ ...headers })),
      bodies: Array.from(batch, ({ body }) => body),
      positions: [...batch.origin.ends],
      rejected,
      batch,
    };
  };
}

const run = async (keys, events) => (await create(keys))(events);
const latin1 = (text) => Buffer.from(text, "latin1");
const extractor = (regex, ...names) => ({
  type: "regex_extractor",
  regex,
  serializers: names.join(" "),
  ...Object.fromEntries(names.map((name) => [`serializers.${name}.name`, name])),
});

describe("what Flume 1.11 did", () => {
  const bodyOf = ({ body, bodyBase64 }) =>
    body === undefined ? Buffer.from(bodyBase64, "base64") : Buffer.from(body);
  const recorded = readFileSync(new URL("fixtures/interceptors.jsonl", import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .map(({ properties, ...row }) => ({
      ...row,
      keys: Object.fromEntries(
        Object.entries(properties)
          .slice(1)
          .map(([key, value]) => [key.replace("interceptors.i1.", ""), value]),
      ),
    }));

  /** Where Millrace means to differ, the result to expect in place of Flume's. */
  function amended(row) {
    const { keys, event, result } = row;
    if (keys.preserveExisting === "yes" || keys.replaceString === "$") return "refused";
    if (keys["serializers.s0.type"] === "default") return { headers: { one: "a" }, body: "a" };
    if (row.error) return keys.type === "search_replace" ? "refused" : "rejected";
    if (row.configureError) return "refused";
    if (result?.body?.includes("\uFFFD")) return event;
    if (result?.headers.one === null) return { ...result, headers: { two: "b" } };
    return result;
  }

  test.each(recorded.filter((row) => amended(row) === "refused"))("refuses $keys", async ({ keys }) => {
    await expect(create(keys)).rejects.toThrow(/preserveExisting|replaceString|regex = |no interceptor type/);
  });

  test.each(recorded.filter((row) => amended(row) !== "refused"))("$keys on $event", async (row) => {
    const { headers, bodies, rejected } = await run(row.keys, [{ ...row.event, body: bodyOf(row.event) }]);
    const expected = [amended(row)].filter((result) => result?.headers);
    expect(headers).toEqual(expected.map((result) => result.headers));
    expect(bodies).toEqual(expected.map(bodyOf));
    expect(rejected).toHaveLength(amended(row) === "rejected" ? 1 : 0);
  });
});

test("timestamp and uuid fill in only what is missing when told to preserve", async () => {
  const events = [{ headers: { timestamp: "1", id: "old" }, body: "a" }, "b", "c"];
  const before = Date.now();
  const stamped = await run({ type: "timestamp", preserveExisting: "true" }, events);
  expect(stamped.headers[0].timestamp).toBe("1");
  expect(Number(stamped.headers[1].timestamp)).toBeGreaterThanOrEqual(before);
  expect((await run({ type: "timestamp" }, events)).headers[0].timestamp).not.toBe("1");

  const ids = (await run({ type: "UUID", prefix: "é-" }, events)).headers.map(({ id }) => id);
  expect(ids[0]).toBe("old");
  expect(ids[1]).toMatch(/^é-[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
  expect(ids[2]).not.toBe(ids[1]);
});

test("host gives the address or the canonical name, and the plain name if that does not resolve", async () => {
  expect((await run({ type: "host" }, ["a"])).headers).toEqual([{ host: "127.0.0.7" }]);
  const byName = { type: "host", useIP: "false", hostHeader: "h" };
  expect((await run(byName, ["a"])).headers).toEqual([{ h: "web1.example" }]);
  vi.mocked(lookup).mockRejectedValueOnce(new Error("ENOTFOUND"));
  expect((await run(byName, ["a"])).headers).toEqual([{ h: "web1" }]);
  expect(warnings).toEqual([expect.stringContaining("does not resolve")]);
});

test("a config that cannot work names its fault", async () => {
  await expect(create({ type: "regex_extractor", regex: "(a)" })).rejects.toThrow("must list a name");
  await expect(create(extractor("(?:(a)|b)+", "x"))).rejects.toThrow("Reading group 1");
  await expect(create({ type: "regex_extractor", regex: "(a)", serializers: "s" })).rejects.toThrow(
    "s.name is required",
  );
  await expect(create({ type: "search_replace", searchPattern: "" })).rejects.toThrow("must not be empty");
  await expect(create({ type: "search_replace", searchPattern: "a", charset: "x" })).rejects.toThrow(
    "not a charset",
  );
});

const PIECES = Array.from("ab ,é日😀\uFFFD")
  .map((text) => Buffer.from(text))
  .concat(["\xff", "\xe6\x97", "\xf0\x9f\x98", "\x80", "\xed\xa0"].map(latin1));
const mixedBodies = fc.array(
  fc.array(fc.constantFrom(...PIECES), { maxLength: 12 }).map((pieces) => Buffer.concat(pieces)),
  { minLength: 1, maxLength: 8 },
);

test("rows read through the window equal rows decoded alone", () => {
  fc.assert(
    fc.property(mixedBodies, fc.nat(40_000), (bodies, padding) => {
      const rows = bodies.flatMap((body, row) => [Buffer.alloc(padding >> row, "x"), body]);
      const texts = new ColumnText(Column.from(rows));
      const order = [...rows.keys(), ...[...rows.keys()].reverse()];
      expect(order.filter((row) => texts.at(row) !== rows[row].toString())).toEqual([]);
    }),
    { seed: 1 },
  );
});

test.each([
  "(?<=(.)),([^ ]*) ?(.*)",
  ".([ab]+),(.)?(.*)",
  "((a)[^,]*),(.*)",
  "(?=(.))(.*?) (.*)",
  "([^,]+?),(a*) ([^ ]*)",
  "^([^,]+)([^ ]+)(,)",
  "(a)([^,]+?)",
])("%s extracts the captured text in valid UTF-8, whatever the bytes", async (pattern) => {
  const extract = await create(extractor(pattern, "x", "y", "z"));
  const asciiBodies = fc.array(fc.stringMatching(/^[ab ,]{4,}$/).map(latin1), { minLength: 1 });
  fc.assert(
    fc.property(fc.oneof(mixedBodies, asciiBodies), (bodies) => {
      const { batch } = extract(bodies);
      for (const [index, name] of ["x", "y", "z"].entries()) {
        const captures = bodies.map((body) => new RegExp(pattern, "u").exec(body.toString())?.[index + 1]);
        expect(bodies.map((_, row) => batch.column(name).get(row)?.toString("hex"))).toEqual(
          captures.map((text) => text && Buffer.from(text).toString("hex")),
        );
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("a pattern is run on bytes only where that finds what it finds in text", () => {
  const atom = fc.constantFrom("a", ",", "é", ".", "[^,]", "[^é]", "(?:a|[^a]+)", "([^ ]*)", "(?:^)");
  const item = fc
    .tuple(atom, fc.constantFrom("", "", "*", "+", "+?", "?", "{2,}", "++"))
    .map((parts) => parts.join(""));
  let checked = 0;
  fc.assert(
    fc.property(fc.array(item, { minLength: 1, maxLength: 3 }), mixedBodies, (items, bodies) => {
      const regex = new JavaRegex(items.join(""));
      const tested = regex.worksOnBytes("test") ? bodies : [];
      expect(tested.map((body) => regex.test(body.toString("latin1")))).toEqual(
        tested.map((body) => regex.test(body.toString())),
      );
      for (const body of regex.worksOnBytes("find") ? bodies : []) {
        const inBytes = regex.compile("").exec(body.toString("latin1"))?.[0];
        expect(inBytes && latin1(inBytes).toString()).toBe(regex.compile("").exec(body.toString())?.[0]);
        checked++;
      }
    }),
    { seed: 1, numRuns: 1500 },
  );
  expect(checked).toBeGreaterThan(500);
});

test("a replacement keeps every byte that it does not replace, in groups too", async () => {
  const replace = await create({ type: "search_replace", searchPattern: "([^,]*),", replaceString: "<$1>" });
  fc.assert(
    fc.property(mixedBodies, (bodies) => {
      expect(replace(bodies).bodies).toEqual(
        bodies.map((body) => latin1(body.toString("latin1").replaceAll(/([^,]*),/g, "<$1>"))),
      );
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a body in another charset keeps it, and is rejected rather than garbled", async () => {
  const keys = { type: "search_replace", searchPattern: "中", replaceString: "文", charset: "GBK" };
  const { bodies, rejected } = await run(keys, ["a\xd6\xd0", "\xd6\xd0\xff", "\xff"].map(latin1));
  expect(bodies).toEqual(["a\xce\xc4", "\xff"].map(latin1));
  expect(rejected).toEqual([{ rows: [1], reason: "the body is not valid GBK" }]);
});

describe("a runaway regex", { timeout: 120_000 }, () => {
  const BAD = `${"a".repeat(60)}!`;

  test.each([
    { type: "regex_filter", regex: "^(a+)+$" },
    { type: "search_replace", searchPattern: "^(a+)+$" },
    { type: "remove_header", matching: "(a+)+" },
    extractor("^((a+)+)$", "x"),
  ])("costs $type only the event that it runs away on", async (keys) => {
    const { positions, rejected } = await run(keys, ["aa", { headers: { [BAD]: "" }, body: BAD }, "aaa"]);
    expect(positions).toEqual([1, 3]);
    expect(rejected).toEqual([{ rows: [1], reason: expect.stringContaining("takes too long") }]);
  });

  test("on hundreds of events gives one rejection, and spares those between them", async () => {
    const events = Array.from({ length: 400 }, (_, row) => (row % 2 ? BAD : "aa"));
    const { bodies, rejected } = await run({ type: "regex_filter", regex: "^(a+)+$" }, events);
    expect(bodies).toHaveLength(200);
    expect(rejected.map(({ rows }) => rows.length)).toEqual([200]);
  });

  test("is not suspected of a row that only waits for the processor", () => {
    const idle = new Int32Array(new SharedArrayBuffer(4));
    let finished = 0;
    const rejections = new RegexGuard(new JavaRegex("(a+)+$")).forEach(Column.from([BAD]), () => {
      Atomics.wait(idle, 0, 0, 1200);
      finished++;
    });
    expect([rejections.has(0), finished]).toEqual([false, 1]);
  });

  test("is not made of a padded word and a long line", async () => {
    const line = "x".repeat(4_000_000);
    const { positions, rejected } = await run({ type: "regex_filter", regex: ".*ERROR.*" }, [
      line,
      `${line}ERROR`,
    ]);
    expect([positions, rejected]).toEqual([[2], []]);
  });

  test.each(["(a+)+$", "(a|a)*b", "(?:a?){40}b", "(?=(a*)*b)", "\\R*x", ".*.*.*.*.*.*x"])(
    "is thought possible for %s",
    (pattern) => {
      expect(new JavaRegex(pattern).mostSteps(64)).toBeGreaterThan(1e9);
    },
  );
});
