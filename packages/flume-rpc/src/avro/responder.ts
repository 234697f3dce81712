import type { Sequence } from "@millrace/core";
import { BatchBuilder } from "../wire/batch-builder.ts";
import { frame, framingBytes } from "../wire/frames.ts";
import type { Call, Message, Responder } from "../wire/protocol.ts";
import { APPEND_BLOCK, readBlock } from "./block.ts";
import { AvroReader, string } from "./encoding.ts";
import { handshakeRequest, handshakeResponse } from "./handshake.ts";
import { checkProtocol, MILLRACE_KEY, PROTOCOL_HASH, PROTOCOL_TEXT, SEQUENCE_KEY } from "./schema.ts";

const MOST_KNOWN_HASHES = 1000;
const FRAMING = Buffer.alloc(framingBytes(true));
/** No metadata, the error flag, and the status or the error's branch. */
const [OK, FAILED, ERROR] = [Buffer.of(0, 0, 0), Buffer.of(0, 0, 2), Buffer.of(0, 1, 0)];

export class AvroResponder implements Responder {
  readonly #knownHashes: Set<string>;
  readonly #maxMessageBytes: number;
  #isConnected = false;
  #isMillrace = false;

  /** `knownHashes` are those of the clients' protocols, which outlast a connection. */
  constructor(knownHashes: Set<string>, maxMessageBytes: number) {
    this.#knownHashes = knownHashes;
    this.#maxMessageBytes = maxMessageBytes;
  }

  read({ serial, data }: Message): Call {
    const reader = new AvroReader(data);
    const handshake = this.#isConnected ? [] : [this.#shakeHands(reader)];
    const reply = (...parts: Buffer[]) => frame(Buffer.concat([FRAMING, ...handshake, ...parts]), serial);
    if (!this.#isConnected) return { reply: () => reply() };

    const sequence = parseSequence(reader.metadata(SEQUENCE_KEY));
    const method = reader.string();
    if (method === "") return { reply: () => reply() };
    const isBlock = this.#isMillrace && method === APPEND_BLOCK;
    if (method !== "append" && method !== "appendBatch" && !isBlock)
      return { reply: () => reply(ERROR, string("the only messages are append and appendBatch")) };

    const builder = new BatchBuilder(data);
    if (isBlock) readBlock(reader, builder);
    else if (method === "append") reader.events(1, builder);
    else for (let events; (events = reader.block()) > 0;) reader.events(events, builder);
    if (reader.at < data.length) throw new Error("a call goes on after its events");
    return {
      events: { method: method === "append" ? method : "appendBatch", batches: builder.finish(), sequence },
      isPipelined: this.#isMillrace,
      reply: (isStored) => reply(isStored ? OK : FAILED),
    };
  }

  #shakeHands(reader: AvroReader): Buffer {
    const known = this.#knownHashes;
    const { clientHash, clientProtocol, serverHash, meta } = handshakeRequest.read(reader);
    this.#isMillrace = meta?.[MILLRACE_KEY] !== undefined;
    if (clientProtocol !== null) {
      if (clientProtocol !== PROTOCOL_TEXT) checkProtocol(clientProtocol);
      if (known.size >= MOST_KNOWN_HASHES) known.clear();
      known.add(clientHash.toString("hex"));
    }
    this.#isConnected = clientHash.equals(PROTOCOL_HASH) || known.has(clientHash.toString("hex"));

    const match = !this.#isConnected ? "NONE" : serverHash.equals(PROTOCOL_HASH) ? "BOTH" : "CLIENT";
    return handshakeResponse.write({
      match,
      serverProtocol: match === "BOTH" ? null : PROTOCOL_TEXT,
      serverHash: match === "BOTH" ? null : PROTOCOL_HASH,
      meta: this.#isMillrace ? { [MILLRACE_KEY]: Buffer.from(`${this.#maxMessageBytes}`) } : null,
    });
  }
}

function parseSequence(text: string | undefined): Sequence | undefined {
  if (text === undefined) return undefined;
  const [, first, floor, id] = /^(\d{1,15}) (\d{1,15}) (.{1,200})$/.exec(text) ?? [];
  if (id === undefined) throw new Error(`a call's ${SEQUENCE_KEY} is malformed`);
  return { id, first: Number(first), floor: Number(floor) };
}
