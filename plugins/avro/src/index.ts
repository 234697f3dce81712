import { definePlugin, defineSink, defineSource } from "@millrace/core";
import {
  adviseTls,
  avroProtocol,
  compressionFields,
  createRpcSource,
  RpcSink,
  rpcSinkConfig,
  rpcSourceConfig,
} from "@millrace/flume-rpc";

const source = defineSource({
  type: "avro",
  aliases: ["org.apache.flume.source.AvroSource"],
  config: rpcSourceConfig.safeExtend({ "compression-type": compressionFields["compression-type"] }),
  advise: adviseTls,
  create: (config, context) => createRpcSource(avroProtocol(), config, context),
});

const sink = defineSink({
  type: "avro",
  aliases: ["org.apache.flume.sink.AvroSink"],
  config: rpcSinkConfig.extend(compressionFields),
  advise: adviseTls,
  create: (config, context) => new RpcSink(avroProtocol(), config, context),
});

export default definePlugin({ components: [source, sink] });
