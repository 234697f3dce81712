// Flume's event outside any call: the Avro encoding of its headers and its body, with nothing around it.

import { Column, type Batch } from "@millrace/core";
import { BatchBuilder } from "../wire/batch-builder.ts";
import { pack } from "../wire/pack.ts";
import { AvroReader, LAYOUT } from "./encoding.ts";

const NO_HEAD = Buffer.alloc(0);

export interface BareEvents {
  readonly batches: Batch[];
  /** The row that each of their events came from. */
  readonly rows: Uint32Array;
  /** The rows that are not exactly one event. */
  readonly malformed: Uint32Array;
}

/** One value for each event. */
export function encodeBareEvents(batch: Batch): Column {
  const bounds = new Uint32Array(batch.length + 1);
  const ends = bounds.subarray(1);
  return new Column(pack(NO_HEAD, batch, LAYOUT, undefined, ends), bounds.subarray(0, -1), ends);
}

/** The events stay where they lie. A row with no value gives an empty event. */
export function decodeBareEvents(values: Column): BareEvents {
  const reader = new AvroReader(values.data);
  const rows = new Uint32Array(values.length);
  const malformed: number[] = [];
  let count = 0;
  for (let row = 0; row < values.length; row++) {
    if (!values.has(row) || isEvent(reader, values.starts[row]!, values.ends[row]!)) rows[count++] = row;
    else malformed.push(row);
  }

  const [batches, kept] = [[] as Batch[], new Uint32Array(count)];
  let keptCount = 0;
  const add = (some: Uint32Array) => {
    try {
      for (const batch of build(reader, values, some)) batches.push(batch);
      kept.set(some, keptCount);
      keptCount += some.length;
    } catch {
      // They have more header names than can be held together.
      if (some.length === 1) return void malformed.push(some[0]!);
      add(some.subarray(0, some.length >>> 1));
      add(some.subarray(some.length >>> 1));
    }
  };
  if (count > 0) add(rows.subarray(0, count));
  return { batches, rows: kept.subarray(0, keptCount), malformed: Uint32Array.from(malformed).sort() };
}

function isEvent(reader: AvroReader, start: number, end: number): boolean {
  reader.at = start;
  try {
    for (let items; (items = reader.block()) > 0;) {
      for (items *= 2; items > 0 && reader.at < end; items--) reader.take(reader.zigzag());
      if (reader.at >= end) return false;
    }
    const size = reader.zigzag();
    return size >= 0 && reader.at + size === end;
  } catch {
    return false;
  }
}

function build(reader: AvroReader, values: Column, rows: Uint32Array): Batch[] {
  const builder = new BatchBuilder(values.data);
  builder.expect(rows.length);
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index]!;
    if (values.has(row)) {
      reader.at = values.starts[row]!;
      reader.headers(builder);
      builder.body(reader.take(reader.zigzag()), reader.at);
    } else {
      builder.body(0, 0);
    }
  }
  return builder.finish();
}
