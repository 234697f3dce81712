import * as library from "@bokuweb/zstd-wasm";

/** Hadoop's and Avro's default. */
const LEVEL = 3;

await library.init();

export function compress(plain: Uint8Array): Uint8Array {
  return library.compress(plain, LEVEL);
}
