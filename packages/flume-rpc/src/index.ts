export { adviseTls } from "@millrace/tls";
export { TRANSIENT_PREFIX } from "./accepted-events.ts";
export { decodeBareEvents, encodeBareEvents } from "./avro/bare-events.ts";
export { avroProtocol } from "./avro/index.ts";
export { RpcConnection, type ConnectionOptions } from "./connection.ts";
export {
  compressionFields,
  SENDER_DEFAULTS,
  senderConfig,
  senderOptions,
  thriftFields,
} from "./sender-config.ts";
export { RpcSink, rpcSinkConfig } from "./sink.ts";
export { createRpcSource, rpcSourceConfig } from "./source.ts";
export { thriftProtocol } from "./thrift/index.ts";
export type { Protocol } from "./wire/protocol.ts";
export { Reader } from "./wire/reader.ts";
