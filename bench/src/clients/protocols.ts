// The least that a client must do to call a collector. Calls are packed before a run, so sending costs little.

export interface ClientProtocol {
  /** One call that carries these bodies. Both are latin1 strings, one character per byte. */
  pack(bodies: string[]): string;
  /** What to send ahead of a call, which has this number on its connection, counting from 1. */
  lead?(call: Buffer, serial: number): Buffer;
  /** Undefined until the reply is whole. Throws on a reply that a retry would not cure. */
  judge(reply: Buffer): "accepted" | "refused" | undefined;
}

/** Avro's encoding of a count or length. */
function zigzag(value: number): string {
  let [rest, text] = [value * 2, ""];
  for (; rest > 127; rest >>>= 7) text += String.fromCharCode((rest & 127) | 128);
  return text + String.fromCharCode(rest);
}

const sized = (bytes: string) => zigzag(bytes.length) + bytes;
const EMPTY = "\0";
const FLUME_PROTOCOL_MD5 = "86aadae2c45474c0fe93ffd0f2350a65";
/** Our hash, no protocol text, the hash that we expect of the server, no metadata. */
const HANDSHAKE = Buffer.from(`${FLUME_PROTOCOL_MD5}00${FLUME_PROTOCOL_MD5}00`, "hex");

const avro: ClientProtocol = {
  pack(bodies) {
    const events = bodies.map((body) => EMPTY + sized(body));
    return EMPTY + sized("appendBatch") + zigzag(events.length) + events.join("") + EMPTY;
  },
  lead(call, serial) {
    const handshake = HANDSHAKE.subarray(0, serial === 1 ? undefined : 0);
    const head = Buffer.allocUnsafe(12 + handshake.length);
    head.writeInt32BE(serial, 0);
    head.writeInt32BE(1, 4);
    head.writeInt32BE(handshake.length + call.length, 8);
    handshake.copy(head, 12);
    return head;
  },
  judge(reply) {
    if (reply.length < 8) return undefined;
    const frames = [];
    for (let at = 8; frames.length < reply.readInt32BE(4);) {
      if (reply.length < at + 4 || reply.length < at + 4 + reply.readInt32BE(at)) return undefined;
      frames.push(reply.subarray(at + 4, (at += 4 + reply.readInt32BE(at))));
    }
    // No metadata, no error, and the status.
    const ending = Buffer.concat(frames).subarray(-3).toString("hex");
    if (ending === "000000") return "accepted";
    if (ending === "000002") return "refused";
    throw new Error(`unexpected Avro reply ${reply.subarray(0, 200).toString("hex")}`);
  },
};

const http: ClientProtocol = {
  pack(bodies) {
    const json = JSON.stringify(bodies.map((body) => ({ headers: {}, body })));
    const headers = `Host: localhost\r\nContent-Type: application/json; charset=UTF-8\r\nContent-Length: ${json.length}`;
    return `POST / HTTP/1.1\r\n${headers}\r\n\r\n${json}`;
  },
  judge(reply) {
    const text = reply.toString("latin1");
    if (!text.includes("\r\n\r\n")) return undefined;
    if (text.startsWith("HTTP/1.1 200"))
      return /^transfer-encoding: chunked/im.test(text) && !text.endsWith("\n0\r\n\r\n")
        ? undefined
        : "accepted";
    if (text.startsWith("HTTP/1.1 503")) return "refused";
    throw new Error(`unexpected HTTP reply ${text.slice(0, 200)}`);
  },
};

export const clientProtocols = { avro, http };
export type ClientProtocolName = keyof typeof clientProtocols;
