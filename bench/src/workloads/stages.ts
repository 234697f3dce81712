import { dirname, join } from "node:path";
import type { Place, Stage } from "./workload.ts";

export const FLUME_BATCH = 10_000;
const RSYSLOG_QUEUE = { "queue.dequeueBatchSize": 4096, "queue.timeoutEnqueue": 600_000 };

export const tailSource = ({ inputFile, stateDir }: Place): Stage => ({
  flume: {
    "sources.s.type": "TAILDIR",
    "sources.s.filegroups": "g",
    "sources.s.filegroups.g": inputFile,
    "sources.s.positionFile": join(stateDir, "positions.json"),
  },
  flumeTuning: {
    "sources.s.batchSize": FLUME_BATCH,
    "sources.s.writePosInterval": 1000,
    "sources.s.backoffSleepIncrement": 50,
    "sources.s.maxBackoffSleep": 100,
  },
  fluentBit: {
    INPUT: {
      name: "tail",
      path: inputFile,
      read_from_head: "on",
      refresh_interval: 1,
      db: join(stateDir, "positions.db"),
      "db.locking": "on",
      buffer_chunk_size: "128k",
      buffer_max_size: "2M",
      static_batch_size: "8M",
      file_cache_advise: "off",
    },
  },
  rsyslog: {
    module: { load: "imfile" },
    input: {
      type: "imfile",
      file: inputFile,
      tag: "app",
      persistStateInterval: 10_000,
      reopenOnTruncate: "on",
    },
  },
});

export const rsyslogTcpInput = ({ port }: Pick<Place, "port">) => ({
  module: { load: "imptcp", threads: 1 },
  input: { type: "imptcp", address: "127.0.0.1", port, supportOctetCountedFraming: "off" },
});

export const syslogSource = ({ port }: Place): Stage => ({
  flume: {
    "sources.s.type": "multiport_syslogtcp",
    "sources.s.host": "127.0.0.1",
    "sources.s.ports": port,
    "sources.s.eventSize": 8192,
  },
  flumeTuning: { "sources.s.batchSize": FLUME_BATCH, "sources.s.readBufferSize": 65_536 },
  fluentBit: {
    INPUT: {
      name: "syslog",
      mode: "tcp",
      listen: "127.0.0.1",
      port,
      parser: "bsd",
      buffer_chunk_size: "512k",
      buffer_max_size: "2M",
    },
    PARSER: [
      {
        name: "bsd",
        format: "regex",
        regex: String.raw`^<(?<pri>\d+)>(?<time>\w+ +\d+ [\d:]+) (?<host>[^ ]+) (?<log>.*)$`,
        time_key: "time",
        time_format: "%b %d %H:%M:%S",
      },
    ],
  },
  rsyslog: { ...rsyslogTcpInput({ port }), template: { string: "%msg%\n" } },
});

export const spoolSource = ({ inputFile, stateDir }: Place): Stage => ({
  flume: {
    "sources.s.type": "spooldir",
    "sources.s.spoolDir": dirname(inputFile),
    "sources.s.trackerDir": join(stateDir, "tracker"),
  },
});

export const execSource = ({ inputFile }: Place): Stage => ({
  flume: { "sources.s.type": "exec", "sources.s.command": `cat ${inputFile}` },
});

export const stdinSource = (): Stage => ({ flume: { "sources.s.type": "stdin" } });

export const KEPT_LINES = "INFO|WARN|ERROR";
export const FIRST_TWO_WORDS = "^([0-9]+) ([^ ]*)";

/** Goes after the sink, since it also has the sink write what was extracted. */
export const filterAndExtract = (): Stage => ({
  flume: {
    "sources.s.interceptors": "f x",
    "sources.s.interceptors.f.type": "regex_filter",
    "sources.s.interceptors.f.regex": KEPT_LINES,
    "sources.s.interceptors.x.type": "regex_extractor",
    "sources.s.interceptors.x.regex": FIRST_TWO_WORDS,
    "sources.s.interceptors.x.serializers": "a b",
    "sources.s.interceptors.x.serializers.a.name": "seq",
    "sources.s.interceptors.x.serializers.b.name": "tok",
    "sinks.k.sink.serializer": "HEADER_AND_TEXT",
  },
  fluentBit: {
    FILTER: [
      { name: "grep", match: "*", regex: `log ${KEPT_LINES}` },
      {
        name: "parser",
        match: "*",
        key_name: "log",
        parser: "words",
        preserve_key: "on",
        reserve_data: "on",
      },
    ],
    PARSER: [{ name: "words", format: "regex", regex: "^(?<seq>[0-9]+) (?<tok>[^ ]*)" }],
    OUTPUT: { template: "{seq} {tok} {log}" },
  },
  rsyslog: {
    template: { string: "%$.seq% %$.tok% %rawmsg%\n" },
    script: [
      `if not re_match($rawmsg, "${KEPT_LINES}") then stop`,
      `set $.seq = re_extract($rawmsg, "${FIRST_TWO_WORDS}", 0, 1, "");`,
      `set $.tok = re_extract($rawmsg, "${FIRST_TWO_WORDS}", 0, 2, "");`,
    ],
  },
});

export const memoryChannel = (): Stage => ({
  flume: { "channels.c.type": "memory", "channels.c.capacity": 10_000 },
  flumeTuning: {
    "channels.c.capacity": 100_000,
    "channels.c.transactionCapacity": FLUME_BATCH,
    "channels.c.keep-alive": 3,
  },
  fluentBit: { INPUT: { mem_buf_limit: "256M" } },
  rsyslog: {
    ruleset: {
      ...RSYSLOG_QUEUE,
      "queue.type": "FixedArray",
      "queue.size": 200_000,
      "queue.workerThreads": 1,
      "queue.minDequeueBatchSize": 2048,
      "queue.minDequeueBatchSize.timeout": 50,
    },
  },
});

export const fileChannel = ({ stateDir }: Place): Stage => ({
  flume: {
    "channels.c.type": "file",
    "channels.c.checkpointDir": join(stateDir, "checkpoint"),
    "channels.c.dataDirs": join(stateDir, "data"),
  },
  fluentBit: {
    SERVICE: {
      "storage.path": join(stateDir, "data"),
      "storage.sync": "full",
      "storage.max_chunks_up": 128,
      "storage.backlog.mem_limit": "256M",
    },
    INPUT: { "storage.type": "filesystem" },
  },
  rsyslog: {
    ruleset: {
      ...RSYSLOG_QUEUE,
      "queue.type": "Disk",
      "queue.size": 1_000_000,
      "queue.filename": "queue",
      "queue.maxFileSize": "64m",
      "queue.syncQueueFiles": "on",
      "queue.checkpointInterval": 1,
    },
  },
});

export const fileSink = ({ outputDir }: Place): Stage => ({
  flume: { "sinks.k.type": "file_roll", "sinks.k.sink.directory": outputDir, "sinks.k.sink.rollInterval": 0 },
  flumeTuning: { "sinks.k.sink.batchSize": FLUME_BATCH },
  fluentBit: {
    OUTPUT: {
      name: "file",
      match: "*",
      path: outputDir,
      file: "out.log",
      format: "template",
      template: "{log}",
      workers: 1,
    },
  },
  rsyslog: {
    action: {
      type: "omfile",
      file: join(outputDir, "out.log"),
      template: "line",
      ioBufferSize: "256k",
      flushOnTXEnd: "on",
    },
  },
});
