// Runs on a worker thread only: loading the library sets globals and handlers on the process.

import BZip2 from "bzip2-wasm";

/** Hadoop's and Avro's default: blocks of 900 kB. */
const LEVEL = 9;

const library = new BZip2();
await library.init();

export function compress(plain: Uint8Array): Uint8Array {
  const maxBytes = Math.ceil(1.01 * plain.length) + 600;
  // The library fails if its memory grows while it copies the input in, so make that happen first.
  library.wasmModule._free(library.wasmModule._malloc(plain.length + 1));
  return library.compress(plain, LEVEL, maxBytes);
}
