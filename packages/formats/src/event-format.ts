import type { Batch, Codec, FileOutput, FileWriter, Serializer } from "@millrace/core";
import { sequenceFileWriter } from "./sequence-file/writer.ts";
import { streamWriter } from "./stream.ts";
import { timestampKeys } from "./timestamp-keys.ts";

/** How a sink's files hold events. One serves all of its files. */
export interface EventFormat {
  /** The codec's, or empty. */
  readonly extension: string;
  /** What recovery appends to a file that it has cut back to a flush. Nearly always empty. */
  readonly trailer: Uint8Array;
  /** The byte that ends each record in the file itself, if any. Without one, only a flush is a safe place to cut. */
  readonly terminator: number | undefined;
  /** It has a header, blocks or compression, so a file that is cut elsewhere than at a flush cannot be read. */
  readonly isFramed: boolean;
  /** If it is there, it must be given each batch before any of it is written: see `Serializer.group`. */
  readonly group: Serializer["group"];
  open(output: FileOutput): FileWriter<Batch>;
}

const NO_TRAILER = new Uint8Array();

/** Flume's DataStream or, with a codec, its CompressedStream. */
export function streamFormat(serializer: Serializer, codec?: Codec): EventFormat {
  return {
    extension: codec?.extension ?? "",
    trailer: codec?.trailer ?? NO_TRAILER,
    terminator: codec ? undefined : serializer.terminator,
    isFramed: codec !== undefined || serializer.open !== undefined,
    group: serializer.group?.bind(serializer),
    open(output) {
      if (!serializer.open)
        return converting(streamWriter(output, codec), (batch) => serializer.serialize(batch));
      if (!codec) return serializer.open(output);
      const outer = streamWriter(output, codec);
      return nested(
        serializer.open((parts) => outer.write(parts)),
        outer,
      );
    },
  };
}

/** Flume's SequenceFile: each event's time and its body, without its headers. */
export function sequenceFileFormat(writeFormat: "Writable" | "Text", codec?: Codec): EventFormat {
  const isText = writeFormat === "Text";
  return {
    extension: codec?.extension ?? "",
    trailer: NO_TRAILER,
    terminator: undefined,
    isFramed: true,
    group: undefined,
    open: (output) =>
      converting(
        sequenceFileWriter(output, {
          keyClass: "org.apache.hadoop.io.LongWritable",
          valueClass: `org.apache.hadoop.io.${isText ? "Text" : "BytesWritable"}`,
          valuePrefix: isText ? "vint" : "int",
          codec,
        }),
        (batch) => ({ keys: timestampKeys(batch), values: batch.bodies }),
      ),
  };
}

/** A writer that takes another sort of records. */
export function converting<From, To>(
  writer: FileWriter<To>,
  convert: (records: From) => To,
): FileWriter<From> {
  return {
    write: (records) => writer.write(convert(records)),
    flush: () => writer.flush(),
    end: () => writer.end(),
    abort: () => writer.abort(),
  };
}

/** `inner` writes to `outer`. Calls take turns, or a later write's bytes could slip in between the two flushes. */
function nested(inner: FileWriter<Batch>, outer: FileWriter<never>): FileWriter<Batch> {
  let last: Promise<unknown> = Promise.resolve();
  const inTurn = <T>(step: () => Promise<T> | T) => (last = last.then(step)) as Promise<T>;
  return {
    write: (batch) => inTurn(() => inner.write(batch)),
    flush: () => inTurn(() => inner.flush().then(() => outer.flush())),
    end: () => inTurn(() => inner.end().then(() => outer.end())),
    abort() {
      inner.abort();
      outer.abort();
    },
  };
}
