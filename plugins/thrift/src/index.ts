import { definePlugin, defineSink, defineSource, field } from "@millrace/core";
import {
  adviseTls,
  createRpcSource,
  RpcSink,
  rpcSinkConfig,
  rpcSourceConfig,
  SENDER_DEFAULTS,
  thriftFields,
  thriftProtocol,
} from "@millrace/flume-rpc";

const forKerberos = () => field.ignored("Flume reads it only with `kerberos = true`, which is refused.");

const source = defineSource({
  type: "thrift",
  aliases: ["org.apache.flume.source.ThriftSource"],
  config: rpcSourceConfig.safeExtend({
    ...thriftFields,
    "agent-principal": forKerberos(),
    "agent-keytab": forKerberos(),
  }),
  advise: adviseTls,
  create: (config, context) => createRpcSource(thriftProtocol(config.protocol), config, context),
});

const sink = defineSink({
  type: "thrift",
  aliases: ["org.apache.flume.sink.ThriftSink"],
  config: rpcSinkConfig.extend({
    ...thriftFields,
    maxMessageBytes: field
      .integer({ min: 4096, max: 1 << 30 })
      .default(SENDER_DEFAULTS.maxMessageBytes)
      .describe(
        "The largest call that the receiver takes. An event that cannot fit goes to the dead letters.",
      ),
    "client-principal": forKerberos(),
    "client-keytab": forKerberos(),
    "server-principal": forKerberos(),
    maxConnections: field.ignored("A sink has one connection, as in Flume."),
    "connection-reset-interval": field.ignored(
      "Flume's guide names this key, but Flume reads `reset-connection-interval`.",
    ),
  }),
  advise: adviseTls,
  create: (config, context) => new RpcSink(thriftProtocol(config.protocol), config, context),
});

export default definePlugin({ components: [source, sink] });
