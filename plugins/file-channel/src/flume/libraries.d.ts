declare module "snappyjs" {
  const library: { uncompress(packed: Buffer, maxLength: number): Buffer };
  export default library;
}
