export { WebHdfsClient } from "./client.ts";
export { WebHdfsError, type WebHdfsErrorCode } from "./errors.ts";
export type * from "./types.ts";
