import type { Batch, Sequence } from "@millrace/core";
import { frame, framingBytes } from "../wire/frames.ts";
import { pack } from "../wire/pack.ts";
import type { Message, Requester } from "../wire/protocol.ts";
import { APPEND_BLOCK, blockOf, writePlace } from "./block.ts";
import { AvroReader, count, LAYOUT, metadata, string } from "./encoding.ts";
import { handshakeRequest, handshakeResponse } from "./handshake.ts";
import { MILLRACE_KEY, PROTOCOL_HASH, PROTOCOL_TEXT, SEQUENCE_KEY, STATUSES } from "./schema.ts";

const FRAMING = Buffer.alloc(framingBytes(true));
const APPEND_BATCH = string("appendBatch");

export class AvroRequester implements Requester {
  millraceLimit: number | undefined;
  #isConnected = false;

  /** A call with no name is only a handshake. With our text in it, no receiver has to ask for that. */
  greet(serial: number): Buffer {
    const handshake = handshakeRequest.write({
      clientHash: PROTOCOL_HASH,
      clientProtocol: PROTOCOL_TEXT,
      serverHash: PROTOCOL_HASH,
      meta: { [MILLRACE_KEY]: Buffer.from("1") },
    });
    return frame(Buffer.concat([FRAMING, handshake, count(0), string("")]), serial);
  }

  request(serial: number, batch: Batch, sequence: Sequence | undefined): Buffer[] {
    const place =
      this.millraceLimit && sequence ? `${sequence.first} ${sequence.floor} ${sequence.id}` : undefined;
    const start = [FRAMING, metadata(SEQUENCE_KEY, place)];
    const block = this.millraceLimit && blockOf(batch.bodies);
    if (!block)
      return [
        frame(pack(Buffer.concat([...start, APPEND_BATCH, count(batch.length)]), batch, LAYOUT), serial),
      ];
    const head = Buffer.concat([...start, string(APPEND_BLOCK), count(block.length)]);
    const events = pack(count(batch.length), batch, LAYOUT, writePlace);
    return [frame(head, serial, block.length + events.length), block, events];
  }

  readReply({ serial, data }: Message): { serial: number; status: string } {
    const reader = new AvroReader(data);
    if (!this.#isConnected) {
      this.#readHandshake(reader);
      return { serial, status: "OK" };
    }
    reader.metadata("");
    if (reader.byte() === 0) return { serial, status: STATUSES[reader.zigzag()] ?? "UNKNOWN" };
    reader.zigzag();
    throw new Error(`it answered with an error: ${JSON.stringify(reader.string())}`);
  }

  #readHandshake(reader: AvroReader): void {
    const { match, meta } = handshakeResponse.read(reader);
    if (match === "NONE") throw new Error("it refused the handshake");
    this.millraceLimit = Number(meta?.[MILLRACE_KEY]?.toString()) || undefined;
    this.#isConnected = true;
  }
}
