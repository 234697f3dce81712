// The records that open an Avro RPC connection, as the Avro specification names them.

import avro from "avsc";
import type { AvroReader } from "./encoding.ts";

type Meta = Readonly<Record<string, Buffer>> | null;

export interface HandshakeRequest {
  readonly clientHash: Buffer;
  readonly clientProtocol: string | null;
  readonly serverHash: Buffer;
  readonly meta: Meta;
}

export interface HandshakeResponse {
  readonly match: "BOTH" | "CLIENT" | "NONE";
  readonly serverProtocol: string | null;
  readonly serverHash: Buffer | null;
  readonly meta: Meta;
}

/** A protocol's text takes about a kilobyte. */
const MOST_BYTES = 256 * 1024;
const MALFORMED = "the handshake is malformed, or longer than 256 KiB";

/** avsc reads as many entries as a map claims, even past the end of its input, where bytes come as `undefined`. */
class PresentBytes extends avro.types.LogicalType {
  protected override _fromValue(bytes: Buffer | undefined): Buffer {
    if (bytes === undefined) throw new Error(MALFORMED);
    return bytes;
  }

  protected override _toValue(bytes: Buffer): Buffer {
    return bytes;
  }
}

const HASH = { type: "fixed", name: "MD5", size: 16 };
const META = ["null", { type: "map", values: { type: "bytes", logicalType: "present" } }];

function record<Value>(name: string, fields: Record<keyof Value, unknown>) {
  const schema = {
    type: "record",
    name,
    fields: Object.entries(fields).map(([name, type]) => ({ name, type })),
  };
  const type = avro.Type.forSchema(schema as avro.Schema, { logicalTypes: { present: PresentBytes } });
  return {
    write: (value: Value): Buffer => type.toBuffer(value),
    read(reader: AvroReader): Value {
      try {
        const { value, offset } = type.decode(reader.data.subarray(reader.at, reader.at + MOST_BYTES));
        // The offset is negative if the input ran out.
        reader.take(offset);
        return value as Value;
      } catch (cause) {
        throw new Error(MALFORMED, { cause });
      }
    },
  };
}

export const handshakeRequest = record<HandshakeRequest>("HandshakeRequest", {
  clientHash: HASH,
  clientProtocol: ["null", "string"],
  serverHash: HASH.name,
  meta: META,
});

export const handshakeResponse = record<HandshakeResponse>("HandshakeResponse", {
  match: { type: "enum", name: "HandshakeMatch", symbols: ["BOTH", "CLIENT", "NONE"] },
  serverProtocol: ["null", "string"],
  serverHash: ["null", HASH],
  meta: META,
});
