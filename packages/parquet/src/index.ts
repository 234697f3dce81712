export type { Field, FieldType, Value } from "./fields.ts";
export { readParquet, type ParquetFile, type ParquetInput } from "./reader.ts";
export { parquetWriter, type ParquetOptions, type ParquetWriter, type Values } from "./writer.ts";
