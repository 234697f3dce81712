import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { inflateSync, constants } from "node:zlib";
import { Batch, Column } from "@millrace/core";
import avro from "avsc";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { avroProtocol, thriftProtocol } from "./index.ts";
import { MessageSplitter } from "./wire/frames.ts";
import { Transport } from "./wire/transport.ts";

const LIMIT = 4 << 20;
const RUNS = { seed: 5, numRuns: 300 };
const PROTOCOLS = {
  "avro-plain": avroProtocol,
  "thrift-compact": () => thriftProtocol("compact"),
  "thrift-binary": () => thriftProtocol("binary"),
};

const fixture = (name) => readFileSync(join(import.meta.dirname, "../fixtures", name));
const recordedCalls = (name) => JSON.parse(fixture(`${name}.json`)).calls;
const recordedBatch = ({ events }) =>
  Batch.from(
    events.map(({ headers, body, bodyBase64 }) => ({
      headers,
      body: body ?? Buffer.from(bodyBase64, "base64"),
    })),
  );
const plain = (batch) =>
  Array.from(batch, ({ headers, body }) => [new Map(Object.entries(headers)), body.toString("hex")]);

function split(protocol, ...chunks) {
  const splitter = new MessageSplitter(protocol.hasEnvelope, LIMIT);
  return chunks.flatMap((chunk) => [...splitter.push(chunk)]);
}

function serve(protocol, ...chunks) {
  const responder = protocol.createResponder(LIMIT);
  return split(protocol, ...chunks).map((message) => responder.read(message));
}

/** The last call that a receiver makes of a greeting and these bytes. */
const afterGreeting = (protocol, bytes) =>
  serve(protocol, protocol.createRequester().greet?.(0) ?? Buffer.alloc(0), bytes).at(-1);

const names = fc.oneof(
  fc.constantFrom("host", "__proto__", "constructor", ""),
  fc.string({ unit: "grapheme" }),
);
const values = fc.oneof(fc.constant("same"), fc.string({ unit: "grapheme" }));
const batches = fc
  .array(
    fc.record({
      headers: fc.array(fc.tuple(names, values), { maxLength: 3 }).map((pairs) => new Map(pairs)),
      body: fc.uint8Array({ maxLength: 300, size: "max" }),
    }),
    { minLength: 1, maxLength: 20, size: "max" },
  )
  .map((events) => Batch.from(events));

describe.each(Object.entries(PROTOCOLS))("%s", (name, create) => {
  const captured = fixture(`${name}.client.bin`);
  const calls = recordedCalls(name);

  test("Flume's calls give its events wherever they are cut, and get its answers", () => {
    const answers = split(create(), fixture(`${name}.server.bin`));
    fc.assert(
      fc.property(fc.array(fc.oneof(fc.nat(300), fc.nat(captured.length))), (cuts) => {
        const edges = [0, ...cuts.sort((a, b) => a - b)];
        const served = serve(
          create(),
          ...edges.map((edge, index) => captured.subarray(edge, edges[index + 1])),
        );
        expect(served.map(({ events }) => [events.method, plain(events.batches[0])])).toEqual(
          calls.map((call) => [call.method, plain(recordedBatch(call))]),
        );
        expect(split(create(), ...served.map((call, index) => call.reply(calls[index].accepted)))).toEqual(
          answers,
        );
      }),
      { ...RUNS, numRuns: 50 },
    );
  });

  test("a batch is sent as Flume sends it, and Flume's answers are understood", () => {
    const requester = create().createRequester();
    expect(split(create(), ...requester.request(2, recordedBatch(calls[1])))).toEqual([
      split(create(), captured)[1],
    ]);
    const replies = split(create(), fixture(`${name}.server.bin`)).map((reply) => requester.readReply(reply));
    expect(replies).toEqual(
      ["OK", "OK", "OK", "FAILED"].map((status, index) => ({ serial: index + 1, status })),
    );
  });

  test("any batch arrives as it was sent", () => {
    fc.assert(
      fc.property(batches, (batch) => {
        const { events } = afterGreeting(create(), create().createRequester().request(1, batch)[0]);
        expect(plain(events.batches[0])).toEqual(plain(batch));
      }),
      RUNS,
    );
  });

  test("corrupt calls and answers give a plain error, or events that lie within the message", () => {
    const damage = fc.array(fc.tuple(fc.nat(220), fc.nat(255)), { minLength: 1, maxLength: 4 });
    const faultOf = (attempt) => {
      try {
        return attempt();
      } catch (error) {
        return error.name === "Error" ? false : error;
      }
    };
    fc.assert(
      fc.property(damage, (changes) => {
        const [requests, replies] = [Buffer.from(captured), fixture(`${name}.server.bin`)];
        for (const [at, byte] of changes) requests[at] = replies[at % replies.length] = byte;
        const isOutside = ({ bodies }) =>
          bodies.ends.some((end, row) => !bodies.has(row) || end > bodies.data.length);
        expect(
          faultOf(() => serve(create(), requests).some(({ events }) => events?.batches.some(isOutside))),
        ).toBe(false);
        const requester = create().createRequester();
        expect(faultOf(() => split(create(), replies).some((reply) => !requester.readReply(reply)))).toBe(
          false,
        );
      }),
      { ...RUNS, numRuns: 3000 },
    );
  });

  test("a call that ends early is refused", () => {
    const [first, { serial, data }] = split(create(), captured);
    for (let size = 0; size < data.length; size++) {
      const responder = create().createResponder(LIMIT);
      responder.read(first);
      expect(() => responder.read({ serial, data: data.subarray(0, size) })).toThrow(
        /past the end|more events/,
      );
    }
  });
});

describe("Avro", () => {
  const service = avro.Service.forProtocol(JSON.parse(fixture("avro-protocol.json")));
  const eventsType = service.message("appendBatch").requestType.fields[0].type;
  const CALL_START = Buffer.from("\0\x16appendBatch");
  const call = (...parts) => {
    const data = Buffer.concat([CALL_START, ...parts]);
    const envelope = Buffer.from(Uint32Array.of(1, 1, data.length).buffer).swap32();
    return afterGreeting(avroProtocol(), Buffer.concat([envelope, data]));
  };

  test("avsc reads what we write, and we read what it writes", () => {
    // avsc loses this key.
    const ordinary = batches.map((batch) => batch.withHeader("__proto__", undefined));
    fc.assert(
      fc.property(ordinary, (batch) => {
        const sent = avroProtocol()
          .createRequester()
          .request(1, batch)[0]
          .subarray(12 + CALL_START.length);
        expect(plain(eventsType.fromBuffer(sent))).toEqual(plain(batch));
        expect(plain(call(eventsType.toBuffer([...batch])).events.batches[0])).toEqual(plain(batch));
      }),
      RUNS,
    );
  });

  /** A requester that has shaken hands with Millrace, and what the responder makes of its bytes. */
  function toMillrace() {
    const protocol = avroProtocol();
    const requester = protocol.createRequester();
    requester.readReply(split(protocol, serve(protocol, requester.greet(0))[0].reply(true))[0]);
    return { requester, read: (bytes) => afterGreeting(protocol, bytes).events };
  }

  test("Millrace gets any batch with its sequence, and nothing of the events that were filtered out", () => {
    const { requester, read } = toMillrace();
    const sequence = { id: "an id", first: 2 ** 40, floor: 7 };
    fc.assert(
      fc.property(batches, fc.nat(25), (whole, hidden) => {
        const marked = whole.withBodies(
          Column.from(Array.from(whole, ({ body }, row) => (row === hidden ? "secret" : body))),
        );
        const batch = marked.filter((row) => row !== hidden);
        fc.pre(batch.length > 0);
        const bytes = Buffer.concat(requester.request(1, batch, sequence));
        expect(bytes.includes("secret")).toBe(false);
        expect([plain(read(bytes).batches[0]), read(bytes).sequence]).toEqual([plain(batch), sequence]);
      }),
      RUNS,
    );
  });

  test("lines travel to Millrace as they lie, and a body cannot reach outside them", () => {
    const { requester, read } = toMillrace();
    const batch = new Batch(
      new Column(Buffer.from("one\r\ntwo\n"), Uint32Array.of(0, 5), Uint32Array.of(3, 8)),
    );
    const bytes = Buffer.concat(requester.request(1, batch));
    expect(bytes.includes("one\r\ntwo\n")).toBe(true);
    expect(plain(read(bytes).batches[0])).toEqual(plain(batch));
    bytes[bytes.length - 2] = 5;
    expect(() => read(bytes)).toThrow("past the end of its block");
  });

  test("arrays and maps may come in several blocks, with their sizes", () => {
    const event = Buffer.from("\x01\x08\x02k\x02v\x02\x02l\x02w\0\x02b");
    const {
      batches: [batch],
    } = call(Buffer.of(1, 2 * event.length), event, Buffer.of(2, 0, 0, 0)).events;
    expect(plain(batch)).toEqual(
      plain(Batch.from([{ headers: { k: "v", l: "w" }, body: "b" }, { body: "" }])),
    );
  });

  test("counts and header names cannot claim memory out of proportion to the message", () => {
    expect(() => call(Buffer.of(0xfe, 0xff, 0xff, 0xff, 0x0f))).toThrow("more events than it has bytes");
    const events = Array.from({ length: 140_000 }, (_, row) => ({
      headers: { [row]: "" },
      body: Buffer.alloc(0),
    }));
    expect(() => call(eventsType.toBuffer(events))).toThrow("too many different header names");
  });

  test("events with names of their own arrive whole, in batches that are not mostly empty cells", () => {
    const run = fc.record({ rows: fc.nat(200), own: fc.nat(3), wide: fc.constantFrom(0, 0, 300) });
    fc.assert(
      fc.property(fc.array(run, { maxLength: 6 }), (runs) => {
        const events = runs.flatMap(({ rows, own, wide }, index) =>
          Array.from({ length: rows }, (_, row) => {
            const keys = Array.from(
              { length: row === 90 ? own + wide : own },
              (__, n) => `${index}.${row}.${n}`,
            );
            const headers = Object.fromEntries(
              [...keys, ...(row % 3 ? ["host"] : [])].map((key) => [key, `${row}`]),
            );
            return { headers, body: Buffer.from(`${row}`) };
          }),
        );
        const made = call(eventsType.toBuffer(events)).events.batches;
        expect(made.flatMap(plain)).toEqual(plain(events));
        const given = events.reduce((sum, { headers }) => sum + Object.keys(headers).length, 0);
        expect(made.reduce((sum, { length, headers }) => sum + length * headers.size, 0)).toBeLessThanOrEqual(
          4096 + 100 * given,
        );
      }),
      { ...RUNS, numRuns: 30 },
    );
  });

  test("an unknown client is asked for its protocol once, and corrected when it guesses wrongly", () => {
    const protocol = avroProtocol();
    const matches = (name) => {
      const served = serve(protocol, fixture(`${name}.client.bin`));
      expect(served.flatMap(({ events }) => (events ? plain(events.batches[0]) : []))).toEqual(
        recordedCalls(name).flatMap((recorded) => plain(recordedBatch(recorded))),
      );
      return split(protocol, ...served.map(({ reply }) => reply(true))).map(({ data }) => data[0] / 2);
    };
    const recorded = (name) => split(protocol, fixture(`${name}.server.bin`)).map(({ data }) => data[0] / 2);
    for (const name of ["avro-foreign", "avro-foreign-reconnect", "avro-plain-reconnect"])
      expect(matches(name)).toEqual(recorded(name));
  });

  test("a client whose events have other fields is refused", () => {
    const other = fixture("avro-foreign.client.bin").toString("latin1").replace('"body"', '"text"');
    expect(() => serve(avroProtocol(), Buffer.from(other, "latin1"))).toThrow(
      "no AvroFlumeEvent of headers and then body",
    );
  });

  test("Flume's deflated calls are the plain ones in one zlib stream", () => {
    const inflated = inflateSync(fixture("avro-deflate.client.bin"), { finishFlush: constants.Z_SYNC_FLUSH });
    expect(serve(avroProtocol(), inflated).map(({ events }) => plain(events.batches[0]))).toEqual(
      recordedCalls("avro-deflate").map((recorded) => plain(recordedBatch(recorded))),
    );
  });
});

test("silence in the middle of a message is reported, and silence between messages is not", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const [socket, onStall] = [new PassThrough(), vi.fn()];
  const transport = new Transport(socket, { protocol: thriftProtocol("compact"), maxMessageBytes: LIMIT });
  const messages = transport.messages({ memory: { hold() {} }, onStall });
  socket.write(Buffer.of(0, 0, 0, 1, 7));
  await messages.next();
  void messages.next();
  await vi.advanceTimersByTimeAsync(60_000);
  expect(onStall).not.toHaveBeenCalled();
  socket.write(Buffer.of(0, 0));
  await vi.advanceTimersByTimeAsync(1);
  await vi.advanceTimersByTimeAsync(30_000);
  expect(onStall).toHaveBeenCalledOnce();
});

test("Thrift skips fields that it does not know, but not without end", () => {
  const call = (hex) => {
    const data = Buffer.from(`82210106${Buffer.from("append").toString("hex")}1c${hex}0000`, "hex");
    return thriftProtocol("compact").createResponder(LIMIT).read({ serial: 0, data });
  };
  // Field 5 is a struct of a bool, an i64 and a list of strings. Then comes field 2, by its whole id.
  expect(plain(call("5c1116ff0119180178000804016a").events.batches[0])).toEqual([[new Map(), "6a"]]);
  expect(() => call(`5c${"1c".repeat(100)}`)).toThrow("nested too deeply");
  expect(() => call("1b00")).toThrow("no body");
});

test("a handshake whose metadata claims endless entries is refused at once", () => {
  const endless = avro.Type.forSchema("long").toBuffer(2 ** 50);
  const data = Buffer.concat([
    Buffer.alloc(16),
    Buffer.of(0),
    Buffer.alloc(16),
    Buffer.of(2),
    endless,
    Buffer.alloc(LIMIT),
  ]);
  expect(() => avroProtocol().createResponder(LIMIT).read({ serial: 1, data })).toThrow(
    "handshake is malformed",
  );
});
