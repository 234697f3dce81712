export { charsetField, type Charset } from "./charset.ts";
export { LineReader } from "./line-reader.ts";
export { PARTIAL_HEADER, splitLines, type Framing, type Lines } from "./split-lines.ts";
