export { charsetField, charsetNamed, markLength, type Charset, type Encoding } from "./charset.ts";
export type { DecodeErrorPolicy } from "./decode-lines.ts";
export * from "./fingerprint.ts";
export { LineReader } from "./line-reader.ts";
export { multilineFields, multilineOf, type Multiline, type MultilineConfig } from "./multiline.ts";
export { PipeStream } from "./pipe-stream.ts";
export { RecordStream, type StreamFormat } from "./record-stream.ts";
export { PARTIAL_HEADER, splitLines, type Framing, type Lines } from "./split-lines.ts";
export {
  DecodeError,
  EDGE_BYTES,
  splitRecords,
  type Place,
  type RecordFormat,
  type Records,
} from "./split-records.ts";
export { pumpFields, pumpWhole, StreamPump, type PumpSettings } from "./stream-pump.ts";
