import type { EventLayout } from "../wire/pack.ts";
import { Reader } from "../wire/reader.ts";

const MOST_DEPTH = 64;

/** The binary protocol's codes, to which the compact one's are translated. */
export const TYPE = {
  stop: 0,
  bool: 2,
  byte: 3,
  double: 4,
  i16: 6,
  i32: 8,
  i64: 10,
  string: 11,
  struct: 12,
  map: 13,
  set: 14,
  list: 15,
  uuid: 16,
};
export const KIND = { call: 1, reply: 2, exception: 3 };

export interface MessageHeader {
  readonly kind: number;
  readonly name: string;
  readonly serial: number;
}

/** The compact or the binary protocol. */
export interface Encoding {
  readonly name: string;
  readonly layout: EventLayout;
  createReader(data: Buffer): ThriftReader;
  header(header: MessageHeader): Buffer;
  /** The start of a call's arguments: field 1, a list of so many structs. */
  eventList(count: number): Buffer;
  /** A struct that has only this i32 field. */
  numberStruct(id: number, value: number): Buffer;
}

export abstract class ThriftReader extends Reader {
  /** Of the field last read. Set it to 0 on entering a struct, and back on leaving. */
  fieldId = 0;
  /** Of the map or list last read. */
  keyType = 0;
  itemType = 0;

  abstract header(): MessageHeader;
  /** Reads a field's header, and returns its type. */
  abstract field(): number;
  /** These three read a header, and return how many entries or bytes follow. */
  abstract map(): number;
  abstract list(): number;
  abstract size(): number;
  abstract i32(): number;
  protected abstract skipNumber(type: number, isField: boolean): void;

  /** Calls `read` with each field's id and type, and skips those for which it returns false. */
  struct(read: (id: number, type: number) => boolean, depth = 0): void {
    this.fieldId = 0;
    for (let type; (type = this.field()) !== TYPE.stop;) {
      const id = this.fieldId;
      if (!read(id, type)) this.skip(type, true, depth);
      this.fieldId = id;
    }
  }

  skip(type: number, isField = true, depth = 0): void {
    if (depth > MOST_DEPTH) throw new Error("a message is nested too deeply");
    if (type === TYPE.string) {
      this.take(this.size());
    } else if (type === TYPE.struct) {
      this.struct(() => false, depth + 1);
    } else if (type === TYPE.map || type === TYPE.list || type === TYPE.set) {
      let entries = type === TYPE.map ? this.map() : this.list();
      const types = type === TYPE.map ? [this.keyType, this.itemType] : [this.itemType];
      for (; entries > 0; entries--) for (const inner of types) this.skip(inner, false, depth + 1);
    } else {
      this.skipNumber(type, isField);
    }
  }

  protected skipFixed(type: number): void {
    const size = FIXED_SIZES.get(type);
    if (size === undefined) throw new Error("a value is of no known type");
    this.take(size);
  }
}

const FIXED_SIZES = new Map([
  [TYPE.bool, 1],
  [TYPE.byte, 1],
  [TYPE.i16, 2],
  [TYPE.i32, 4],
  [TYPE.i64, 8],
  [TYPE.double, 8],
  [TYPE.uuid, 16],
]);
