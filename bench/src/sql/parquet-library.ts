import { readFileSync } from "node:fs";
import { readParquet } from "@millrace/parquet";
import { ByteWriter, ParquetWriter } from "hyparquet-writer";
import { parquetMetadata } from "hyparquet";

/** Rows per CPU second of the library alone, writing a file's values again from memory, in the same row groups. */
export async function libraryRate(path: string): Promise<number> {
  const bytes = new Uint8Array(readFileSync(path));
  const input = {
    length: bytes.length,
    read: async (start: number, end: number) => bytes.subarray(start, end),
  };
  const file = await readParquet(input, () => Promise.reject(new Error("the file should be in snappy")));
  const output = new ByteWriter();
  const writer = new ParquetWriter({ writer: output, schema: parquetMetadata(bytes.buffer).schema });
  let [rows, micros] = [0, 0];
  for await (const group of file.groups()) {
    const columnData = group.map((data, at) => ({ name: file.fields[at]!.name, data }));
    const before = process.cpuUsage();
    await writer.write({ columnData, rowGroupSize: group[0]!.length });
    const { user, system } = process.cpuUsage(before);
    micros += user + system;
    rows += group[0]!.length;
    output.index = 0;
  }
  return rows / (micros / 1e6);
}
