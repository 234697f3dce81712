import { encoded, encodedText, writeVarint, type EventLayout } from "../wire/pack.ts";
import { ThriftReader, TYPE, type Encoding, type MessageHeader } from "./encoding.ts";

const PROTOCOL_ID = 0x82;
const VERSION = 1;
/** By their compact codes. A bool field has its value in its code. */
const TYPES = [
  TYPE.stop,
  TYPE.bool,
  TYPE.bool,
  TYPE.byte,
  TYPE.i16,
  TYPE.i32,
  TYPE.i64,
  TYPE.double,
  TYPE.string,
  TYPE.list,
  TYPE.set,
  TYPE.map,
  TYPE.struct,
  TYPE.uuid,
];
/** A list of this many or more has its size in a number of its own. */
const LONG_LIST = 15;

const code = (type: number) => TYPES.indexOf(type);
const varint = (value: number) => encoded(writeVarint, value >>> 0);
/** The header of the field whose id is one above the last. */
const nextField = (type: number) => 0x10 | code(type);
const [HEADERS_FIELD, BODY_FIELD] = [nextField(TYPE.map), nextField(TYPE.string)];
const STRING_TO_STRING = code(TYPE.string) * 0x11;

const layout: EventLayout = {
  length: writeVarint,
  beforeHeaders(output, at, count) {
    output[at] = HEADERS_FIELD;
    at = writeVarint(output, at + 1, count);
    if (count > 0) output[at++] = STRING_TO_STRING;
    return at;
  },
  beforeBody(output, at) {
    output[at] = BODY_FIELD;
    return at + 1;
  },
  hasStop: true,
};

function typeOf(byte: number): number {
  return TYPES[byte & 0x0f] ?? -1;
}

class CompactReader extends ThriftReader {
  header(): MessageHeader {
    const [id, byte] = [this.byte(), this.byte()];
    if (id !== PROTOCOL_ID || (byte & 0x1f) !== VERSION)
      throw new Error("a message does not start as the compact protocol's do");
    return { kind: byte >> 5, serial: this.varint() | 0, name: this.text(this.varint()) };
  }

  field(): number {
    const byte = this.byte();
    if (byte !== 0) this.fieldId = byte >> 4 === 0 ? this.zigzag() : this.fieldId + (byte >> 4);
    return typeOf(byte);
  }

  map(): number {
    const entries = this.varint();
    const types = entries > 0 ? this.byte() : 0;
    this.keyType = typeOf(types >> 4);
    this.itemType = typeOf(types);
    return entries;
  }

  list(): number {
    const byte = this.byte();
    this.itemType = typeOf(byte);
    return byte >> 4 === LONG_LIST ? this.varint() : byte >> 4;
  }

  size(): number {
    return this.varint();
  }

  i32(): number {
    return this.zigzag();
  }

  protected skipNumber(type: number, isField: boolean): void {
    if (type === TYPE.i16 || type === TYPE.i32 || type === TYPE.i64) this.varint();
    else if (type !== TYPE.bool || !isField) this.skipFixed(type);
  }
}

export const compact: Encoding = {
  name: "compact Thrift",
  layout,
  createReader: (data) => new CompactReader(data),
  header: ({ kind, name, serial }) =>
    Buffer.concat([Buffer.of(PROTOCOL_ID, (kind << 5) | VERSION), varint(serial), encodedText(layout, name)]),
  eventList: (count) =>
    Buffer.of(
      nextField(TYPE.list),
      (Math.min(count, LONG_LIST) << 4) | code(TYPE.struct),
      ...(count < LONG_LIST ? [] : varint(count)),
    ),
  numberStruct: (id, value) => Buffer.of(code(TYPE.i32), ...varint(2 * id), ...varint(2 * value), TYPE.stop),
};
