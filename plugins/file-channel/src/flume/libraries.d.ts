declare module "fs-native-extensions" {
  export function tryLock(fd: number, options: { shared: boolean }): boolean;
}

declare module "snappyjs" {
  const library: { uncompress(packed: Buffer, maxLength: number): Buffer };
  export default library;
}
