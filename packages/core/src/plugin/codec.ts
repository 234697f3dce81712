/**
 * A compression format, framed as Hadoop frames it. A file is `header`, then any number of results of `compress`,
 * then `trailer`. One instance serves many files at once, so it keeps no state between calls.
 */
export interface Codec {
  /** With its dot, such as `.gz`. */
  readonly extension: string;
  /** The Hadoop class that reads it, which a SequenceFile's header names. */
  readonly className: string;
  readonly header?: Uint8Array;
  readonly trailer?: Uint8Array;
  /** Works off the event loop, on any size, zero included. It must not change `plain`. */
  compress(plain: Buffer): Promise<Uint8Array[]>;
  /** Reads a whole file, and throws if it is damaged or cut short. What it yields never changes. */
  decompress(file: Chunks): AsyncIterable<Buffer>;
  /** How it compresses a block of an Avro container, if Avro has such a codec. */
  readonly avro?: AvroCodec;
  /** How it compresses a page of a Parquet file, if Parquet has such a codec. Loads what it needs. */
  parquet?(): Promise<ParquetCodec>;
  /** What stands in for it inside a SequenceFile, if Hadoop cannot read this one there. */
  readonly inSequenceFile?: Codec;
}

export interface AvroCodec {
  /** The value of `avro.codec`. */
  readonly name: string;
  compress(plain: Buffer): Promise<Uint8Array[]>;
  /** Throws if the block is damaged, or holds more than `maxBytes`. */
  decompress(packed: Buffer, maxBytes: number): Promise<Buffer>;
}

/** Parquet's library cannot wait, so these run on the caller's thread. */
export interface ParquetCodec {
  /** As Parquet's metadata names it, such as `GZIP`. */
  readonly name: string;
  compress(this: void, plain: Uint8Array): Uint8Array;
  decompress(this: void, packed: Uint8Array, plainBytes: number): Uint8Array;
}

/** A file's bytes, divided anywhere. A readable stream is one. */
export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
