declare module "bzip2-wasm" {
  export default class BZip2 {
    readonly wasmModule: { _malloc(bytes: number): number; _free(pointer: number): void };
    init(): Promise<void>;
    compress(plain: Uint8Array, level: number, maxBytes: number): Uint8Array;
  }
}

declare module "unbzip2-stream" {
  /** It emits from within `write` and `end`. */
  export default function unbzip2(): NodeJS.ReadWriteStream;
}
