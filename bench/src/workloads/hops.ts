// The two ends of each kind of network hop.
import { FLUME_BATCH, rsyslogTcpInput } from "./stages.ts";
import type { Place, Stage } from "./workload.ts";

const LOOPBACK = "127.0.0.1";

export type Protocol = "avro" | "thrift" | "http";

export const listenFor = (type: Protocol, { port }: Place): Stage => ({
  flume: { "sources.s.type": type, "sources.s.bind": LOOPBACK, "sources.s.port": port },
});

export const rpcSink = (type: "avro" | "thrift", { port }: Place): Stage => ({
  flume: { "sinks.k.type": type, "sinks.k.hostname": LOOPBACK, "sinks.k.port": port },
  flumeTuning: { "sinks.k.batch-size": FLUME_BATCH },
});

/** Each contestant's own way from agent to agent. rsyslog's has no acknowledgements. */
export const forwardSink = (place: Place): Stage => ({
  ...rpcSink("avro", place),
  fluentBit: {
    OUTPUT: {
      name: "forward",
      match: "*",
      host: LOOPBACK,
      port: place.port,
      require_ack_response: "on",
      retry_limit: "no_limits",
      workers: 1,
    },
  },
  rsyslog: {
    action: {
      type: "omfwd",
      protocol: "tcp",
      target: LOOPBACK,
      port: place.port,
      template: "line",
      "action.resumeRetryCount": -1,
    },
  },
});

export const forwardSource = (place: Place): Stage => ({
  ...listenFor("avro", place),
  fluentBit: {
    INPUT: {
      name: "forward",
      listen: LOOPBACK,
      port: place.port,
      buffer_chunk_size: "4M",
      buffer_max_size: "32M",
    },
  },
  rsyslog: rsyslogTcpInput(place),
});

/** Posts each event by itself. Without the two status keys, Flume would send the first one for ever. */
export const httpSink = ({ port }: Place): Stage => ({
  flume: {
    "sinks.k.type": "http",
    "sinks.k.endpoint": `http://${LOOPBACK}:${port}/?from=bench`,
    "sinks.k.rollback.2XX": "false",
    "sinks.k.backoff.2XX": "false",
  },
});

/** Makes an event of each request. Flume's handler refuses all requests unless some parameter is mandatory. */
export const blobSource = (place: Place): Stage => ({
  flume: {
    ...listenFor("http", place).flume,
    "sources.s.handler": "org.apache.flume.source.http.BLOBHandler",
    "sources.s.handler.mandatoryParameters": "from",
  },
});
