import type { Batch } from "@millrace/core";
import { BatchBuilder } from "../wire/batch-builder.ts";
import { frame, framingBytes } from "../wire/frames.ts";
import { pack } from "../wire/pack.ts";
import type { Call, Protocol } from "../wire/protocol.ts";
import { binary } from "./binary.ts";
import { compact } from "./compact.ts";
import { KIND, TYPE, type Encoding, type ThriftReader } from "./encoding.ts";

const STATUSES = ["OK", "FAILED", "ERROR", "UNKNOWN"];
const FIELD = { result: 0, argument: 1, headers: 1, body: 2, exceptionMessage: 1, exceptionType: 2 };
const UNKNOWN_METHOD = 1;
const FRAMING = Buffer.alloc(framingBytes(false));

/** Flume's `ThriftSourceProtocol`, over the framed transport. */
export function thriftProtocol(name: "compact" | "binary"): Protocol {
  const encoding = name === "compact" ? compact : binary;
  return {
    name: encoding.name,
    hasEnvelope: false,
    canPipeline: false,
    createResponder: () => ({ read: ({ data }) => readCall(encoding, data) }),
    createRequester: () => ({
      request: (serial, batch) => [request(encoding, serial, batch)],
      readReply: ({ data }) => readReply(encoding.createReader(data)),
    }),
  };
}

function request(encoding: Encoding, serial: number, batch: Batch): Buffer {
  const header = encoding.header({ kind: KIND.call, name: "appendBatch", serial });
  return frame(
    pack(Buffer.concat([FRAMING, header, encoding.eventList(batch.length)]), batch, encoding.layout),
  );
}

function readReply(reader: ThriftReader): { serial: number; status: string } {
  const { kind, serial } = reader.header();
  let status = "UNKNOWN";
  let problem = "";
  reader.struct((id, type) => {
    if (id === FIELD.result && type === TYPE.i32) status = STATUSES[reader.i32()] ?? status;
    else if (id === FIELD.exceptionMessage && type === TYPE.string) problem = reader.text(reader.size());
    else return false;
    return true;
  });
  if (kind !== KIND.reply) throw new Error(`it answered with an error: ${JSON.stringify(problem)}`);
  return { serial, status };
}

function readCall(encoding: Encoding, data: Buffer): Call {
  const reader = encoding.createReader(data);
  const header = reader.header();
  if (header.kind !== KIND.call) throw new Error("a message is not a call");
  const reply = (kind: number, id: number, value: number) =>
    frame(Buffer.concat([FRAMING, encoding.header({ ...header, kind }), encoding.numberStruct(id, value)]));
  const method = header.name;
  if (method !== "append" && method !== "appendBatch")
    return { reply: () => reply(KIND.exception, FIELD.exceptionType, UNKNOWN_METHOD) };

  const builder = new BatchBuilder(data);
  reader.struct((id, type) => {
    if (id !== FIELD.argument) return false;
    const isBatch = method === "appendBatch";
    const count = isBatch && type === TYPE.list ? reader.list() : 1;
    if (isBatch ? type !== TYPE.list || reader.itemType !== TYPE.struct : type !== TYPE.struct)
      throw new Error(`the argument of ${method} is of the wrong type`);
    builder.expect(count);
    for (let row = 0; row < count; row++) readEvent(reader, builder);
    return true;
  });
  return {
    events: { method, batches: builder.finish() },
    reply: (isStored) => reply(KIND.reply, FIELD.result, STATUSES.indexOf(isStored ? "OK" : "FAILED")),
  };
}

/** It does not use `struct`, which would cost a function for each event. */
function readEvent(reader: ThriftReader, builder: BatchBuilder): void {
  let start = -1;
  let end = 0;
  reader.fieldId = 0;
  for (let type; (type = reader.field()) !== TYPE.stop;) {
    const id = reader.fieldId;
    if (id === FIELD.body && type === TYPE.string) {
      start = reader.take(reader.size());
      end = reader.at;
    } else if (id === FIELD.headers && type === TYPE.map) {
      let entries = reader.map();
      if (entries > 0 && (reader.keyType !== TYPE.string || reader.itemType !== TYPE.string))
        throw new Error("an event's headers are not strings");
      for (; entries > 0; entries--)
        builder.header(reader.take(reader.size()), reader.at, reader.take(reader.size()), reader.at);
    } else {
      reader.skip(type);
      reader.fieldId = id;
    }
  }
  if (start < 0) throw new Error("an event has no body");
  builder.body(start, end);
}
