declare module "snappyjs" {
  const library: { uncompress(packed: Buffer, maxLength: number): Buffer };
  export default library;
}

declare module "seek-bzip" {
  const library: { decode(packed: Buffer, output: { writeByte(byte: number): void }): void };
  export default library;
}
