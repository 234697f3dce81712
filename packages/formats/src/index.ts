export type { AvroCodec, Chunks, Codec, FileOutput, FileWriter } from "@millrace/core";

export { avroWriter, type AvroOptions } from "./avro/writer.ts";
export { converting, sequenceFileFormat, streamFormat, type EventFormat } from "./event-format.ts";
export { sequenceFileWriter, type KeysAndValues, type SequenceFileOptions } from "./sequence-file/writer.ts";
export { streamWriter } from "./stream.ts";

export { decompressorsOf, readAvro, type AvroFile } from "./avro/reader.ts";
export type { FindCodec } from "./find-codec.ts";
export { readSequenceFile, type SequenceFile } from "./sequence-file/reader.ts";

// For those who encode Avro records, or read a container by offsets.
export { ByteCursor } from "./avro/byte-cursor.ts";
export { readBlocks, readHeader, type FindDecompressor } from "./avro/container.ts";
export { avroString, MOST_SIZE_BYTES, writeSize } from "./avro/layout.ts";
export { misfitsOf, parseSchema, recordsOf, type WriterSchema } from "./avro/schema.ts";

// For those who encode the values of a SequenceFile.
export { readVInt, vIntSizeAt, writeVInt } from "./sequence-file/layout.ts";

// For those who write a codec.
export { ChunkReader, collect, MAX_BLOCK_BYTES } from "./chunk-reader.ts";
export { bigEndian, hadoopBlocks, type RawCodec } from "./hadoop-blocks.ts";
export { offThread } from "./off-thread.ts";
