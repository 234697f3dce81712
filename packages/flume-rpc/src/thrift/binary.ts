import { encoded, encodedText, type EventLayout } from "../wire/pack.ts";
import { ThriftReader, TYPE, type Encoding, type MessageHeader } from "./encoding.ts";

const VERSION = 0x8001;

const writeInt32 = (output: Buffer, at: number, value: number) => output.writeInt32BE(value, at);
const int32 = (value: number) => encoded(writeInt32, value);

function writeField(output: Buffer, at: number, type: number, id: number): number {
  output[at] = type;
  return output.writeInt16BE(id, at + 1);
}

const layout: EventLayout = {
  length: writeInt32,
  beforeHeaders(output, at, count) {
    at = writeField(output, at, TYPE.map, 1);
    output[at] = output[at + 1] = TYPE.string;
    return writeInt32(output, at + 2, count);
  },
  beforeBody: (output, at) => writeField(output, at, TYPE.string, 2),
  hasStop: true,
};

class BinaryReader extends ThriftReader {
  header(): MessageHeader {
    const word = this.int32();
    // Old clients send no version, and start with the name.
    if (word >= 0) return { name: this.text(word), kind: this.byte(), serial: this.int32() };
    if (word >>> 16 !== VERSION) throw new Error("a message does not start as the binary protocol's do");
    return { kind: word & 0xff, name: this.text(this.int32()), serial: this.int32() };
  }

  field(): number {
    const type = this.byte();
    if (type !== TYPE.stop) this.fieldId = (this.byte() << 8) | this.byte();
    return type;
  }

  map(): number {
    this.keyType = this.byte();
    return this.list();
  }

  list(): number {
    this.itemType = this.byte();
    return this.size();
  }

  size(): number {
    return this.int32() >>> 0;
  }

  i32(): number {
    return this.int32();
  }

  protected skipNumber(type: number): void {
    this.skipFixed(type);
  }
}

export const binary: Encoding = {
  name: "binary Thrift",
  layout,
  createReader: (data) => new BinaryReader(data),
  header: ({ kind, name, serial }) =>
    Buffer.concat([int32((VERSION << 16) | kind), encodedText(layout, name), int32(serial)]),
  eventList: (count) => Buffer.of(TYPE.list, 0, 1, TYPE.struct, ...int32(count)),
  numberStruct: (id, value) => Buffer.of(TYPE.i32, 0, id, ...int32(value), TYPE.stop),
};
