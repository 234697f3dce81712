export type { AvroCodec, Chunks, Codec, FileOutput, FileWriter } from "@millrace/core";
export { avroWriter, type AvroOptions } from "./avro/writer.ts";
export { converting, sequenceFileFormat, streamFormat, type EventFormat } from "./event-format.ts";
export { sequenceFileWriter, type KeysAndValues, type SequenceFileOptions } from "./sequence-file/writer.ts";
export { streamWriter } from "./stream.ts";
