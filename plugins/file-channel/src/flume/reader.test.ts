import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { FlumeWriter } from "../../test/flume-writer.ts";
import { FlumeChannel } from "./index.ts";

const RUNS = { seed: 6, numRuns: 120 };

function scratch() {
  const root = mkdtempSync(join(tmpdir(), "millrace-flume-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  return root;
}

async function read(root, { dataDirs }) {
  const errors = [];
  const log = { warn() {}, error: (line) => errors.push(line) };
  const place = { dataDirs, checkpointDir: join(root, "checkpoint") };
  const survey = await new FlumeChannel(place, { log, count() {} }).survey(new AbortController().signal);
  const events = [];
  for await (const batch of survey.batches()) events.push(...Array.from(batch, plain));
  return { events, errors, length: survey.length };
}

const plain = ({ headers = {}, body }) => ({
  headers: { ...headers },
  body: Buffer.from(body).toString("latin1"),
});
const bodies = (events) => events.map(({ body }) => body);
const numbered = (...numbers) => numbers.map((number) => ({ body: `event ${number}` }));

const step = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.record({
      put: fc.nat(2),
      body: fc.uint8Array(),
      headers: fc.dictionary(fc.string(), fc.string({ unit: "grapheme" }), { maxKeys: 2 }),
    }),
  },
  { weight: 3, arbitrary: fc.constant({ take: true }) },
  {
    weight: 4,
    arbitrary: fc.record({
      end: fc.constantFrom("commit", "commit", "rollback"),
      of: fc.constantFrom(0, 1, 2, "take"),
    }),
  },
  fc.constant({ checkpoint: true }),
);
const history = fc.record({
  steps: fc.array(step, { maxLength: 80, size: "max" }),
  directories: fc.integer({ min: 1, max: 3 }),
  maxFileSize: fc.constantFrom(200, 1000, 1e6),
});

/** Three sources and a sink, whose transactions interleave. Each body starts with its own number. */
function play(root, { steps, ...options }) {
  const writer = new FlumeWriter(root, options);
  const open = new Map();
  const begin = (key, kind) => open.get(key) ?? open.set(key, writer.begin(kind)).get(key);
  const all = [];
  for (const { put, body, headers, take, end, of, checkpoint } of steps) {
    if (put !== undefined) {
      all.push({ headers, body: Buffer.concat([Buffer.from(`${all.length} `), body]) });
      writer.put(begin(put, "put"), all.at(-1));
    }
    if (take) writer.take(begin("take", "take"));
    if (checkpoint) writer.checkpoint();
    if (end && open.has(of)) writer[end](open.get(of));
    open.delete(of);
  }
  return { writer, all };
}

test("any history gives its pending events, and without a checkpoint in the order of their commits", async () => {
  const base = scratch();
  const property = fc.asyncProperty(history, async (given) => {
    const root = mkdtempSync(join(base, "run-"));
    const { writer } = play(root, given);
    const expected = writer.pending.map(plain);
    writer.save();
    const { events, errors, length } = await read(root, writer);
    expect([errors, length]).toEqual([[], expected.length]);
    // The checkpoint does not keep the order within an open take.
    const byNumber = (a, b) => parseInt(a.body) - parseInt(b.body);
    const hasOpenTakes = readFileSync(join(root, "checkpoint/inflighttakes")).length > 56;
    const ordered = (list) => (hasOpenTakes ? list.toSorted(byNumber) : list);
    expect(ordered(events)).toEqual(ordered(expected));
    rmSync(join(root, "checkpoint"), { recursive: true });
    expect((await read(root, writer)).events).toEqual(expected);
  });
  await fc.assert(property, RUNS);
});

test("damage to any file makes up no body, and repeats none", async () => {
  const base = scratch();
  const flips = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(history, flips, async (given, changes) => {
    const root = mkdtempSync(join(base, "run-"));
    const { writer, all } = play(root, given);
    writer.save();
    const files = readdirSync(root).flatMap((folder) =>
      readdirSync(join(root, folder)).map((name) => join(root, folder, name)),
    );
    for (const [file, at, byte] of changes) {
      const data = readFileSync(files[file % files.length]);
      data[at % data.length] = byte;
      writeFileSync(files[file % files.length], data);
    }
    const result = await read(root, writer).catch((error) => error);
    const refusal = result instanceof Error ? result.message : "Flume's";
    expect(refusal).toMatch(/^Flume's/);
    const found = bodies(result.events ?? []);
    expect(bodies(all.map(plain))).toEqual(expect.arrayContaining(found));
    expect(new Set(found).size).toBe(found.length);
  });
  await fc.assert(property, { ...RUNS, numRuns: 200 });
});

test.each([0x80, 0, undefined])(
  "a transaction that is torn at any byte, with %s after it, is left out",
  async (fill) => {
    const root = scratch();
    const writer = new FlumeWriter(root);
    writer.add(numbered(1));
    const start = writer.logs[0].size;
    writer.add(numbered(2));
    // A commit ends in four zeros, so zeros in their place leave it whole.
    for (let end = start; end < writer.logs[0].size - (fill === 0 ? 4 : 0); end++) {
      writer.save((data) => (fill === undefined ? data.subarray(0, end) : data.fill(fill, end)));
      const { events, errors } = await read(root, writer);
      expect([bodies(events), errors]).toEqual([["event 1"], []]);
    }
  },
);

test.each([
  ["a damaged body costs only its event", 40, 0x41, [1, 3, 4], 1],
  ["a damaged length costs only its event", 1, 0x41, [1, 3, 4], 1],
  ["an event that Flume's integrity tool has blanked is passed over", 0, 0, [1, 3, 4], 0],
])("%s", async (_, at, byte, expected, reports) => {
  for (const isCheckpointed of [false, true]) {
    const root = scratch();
    const writer = new FlumeWriter(root);
    writer.add(numbered(1, 2, 3));
    writer.add(numbered(4));
    if (isCheckpointed) writer.checkpoint();
    const place = writer.queue[1].offset + at;
    writer.save((data) => data.fill(byte, place, place + 1));
    const { events, errors } = await read(root, writer);
    expect([bodies(events), errors.length]).toEqual([bodies(numbered(...expected)), reports]);
  }
});

test("puts whose commit is damaged are delivered all the same", async () => {
  const root = scratch();
  const writer = new FlumeWriter(root);
  const { offset } = writer.add(numbered(1, 2));
  writer.add(numbered(3));
  writer.save((data) => data.fill(0x41, offset, offset + 8));
  expect(bodies((await read(root, writer)).events)).toEqual(bodies(numbered(3, 1, 2)));
});

test("events larger than a read, and a queue that wraps around its ring, come whole", async () => {
  const root = scratch();
  const writer = new FlumeWriter(root);
  writer.add([...numbered(...Array(20_000).keys()), { body: "x".repeat(700_000) }, { body: "last" }]);
  const take = writer.begin("take");
  for (let count = 0; count < 5000; count++) writer.take(take);
  writer.commit(take);
  writer.checkpoint();
  writer.save();
  expect(bodies((await read(root, writer)).events).join()).toBe(bodies(writer.pending).join());
});
