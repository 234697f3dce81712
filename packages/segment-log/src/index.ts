export { makeDirectory, replaceFile, syncDirectory, unlessMissing, writeFully } from "./files.ts";
export { lockFile, type Lock } from "./lock.ts";
export type { LogRecord, NewRecord } from "./record.ts";
export { SegmentLog, type Damage, type SegmentLogOptions } from "./segment-log.ts";
export { StateFile, type SavedState } from "./state-file.ts";
