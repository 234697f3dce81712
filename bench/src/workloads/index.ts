import { overTcp, throughPipe } from "../feeds.ts";
import { minuteFolders } from "./folders.ts";
import { blobSource, forwardSink, forwardSource, httpSink, listenFor, rpcSink } from "./hops.ts";
import { execSource, fileChannel, fileSink, filterAndExtract, memoryChannel } from "./stages.ts";
import { FIRST_TWO_WORDS, KEPT_LINES, spoolSource, stdinSource, syslogSource, tailSource } from "./stages.ts";
import type { Pipeline, Place, Rewrite, Stage, Workload } from "./workload.ts";

const withoutCarriageReturn = (line: string) => (line.endsWith("\r\n") ? `${line.slice(0, -2)}\n` : line);

/** Also the pipeline on which start-up, idling and latency are measured. */
export const tailThroughMemory: Workload = {
  id: "W1",
  title: "tail → memory channel → file",
  agents: [(place) => [tailSource(place), memoryChannel(), fileSink(place)]],
  expect: withoutCarriageReturn,
  targetRatio: 2,
};

const tailThroughDisk: Workload = {
  id: "W2",
  title: "tail → file channel → file",
  agents: [(place) => [tailSource(place), fileChannel(place), fileSink(place)]],
  expect: withoutCarriageReturn,
  targetRatio: 2,
};

const syslogThroughMemory: Workload = {
  id: "W3",
  title: "syslog over TCP → memory channel → file",
  agents: [(place) => [syslogSource(place), memoryChannel(), fileSink(place)]],
  encode: (line) => `<134>Jan 15 08:30:00 web-1 app: ${withoutCarriageReturn(line)}`,
  feed: overTcp,
  expect: (line) => `app: ${withoutCarriageReturn(line)}`,
  peersExpect: { rsyslog: (line) => ` ${withoutCarriageReturn(line)}` },
  targetRatio: 3,
};

function extracted(format: (seq: string, tok: string) => string): Rewrite {
  const kept = new RegExp(KEPT_LINES);
  const words = new RegExp(FIRST_TWO_WORDS);
  return (line) => {
    if (!kept.test(line)) return "";
    const body = withoutCarriageReturn(line).slice(0, -1);
    const [, seq, tok] = words.exec(body)!;
    return `${format(seq!, tok!)} ${body}\n`;
  };
}

const extractedAsWords = extracted((seq, tok) => `${seq} ${tok}`);

const tailThroughRegexes: Workload = {
  id: "W5",
  title: "tail → regex filter and extraction → memory channel → file",
  agents: [(place) => [tailSource(place), memoryChannel(), fileSink(place), filterAndExtract()]],
  expect: extracted((seq, tok) => `{tok=${tok}, seq=${seq}}`),
  peersExpect: { fluentBit: extractedAsWords, rsyslog: extractedAsWords },
  targetRatio: 2,
};

const inPlaceOfTail = (id: string, source: (place: Place) => Stage): Workload => ({
  id,
  title: `${id} → memory channel → file`,
  agents: [(place) => [source(place), memoryChannel(), fileSink(place)]],
  expect: withoutCarriageReturn,
  baseline: tailThroughMemory.id,
  targetRatio: 0.7,
});

const tailIntoFolders: Workload = {
  id: "folders",
  title: "tail → timestamp → memory channel → hdfs sink on file://, a folder for each minute",
  agents: [(place) => [tailSource(place), memoryChannel(), minuteFolders(place)]],
  expect: withoutCarriageReturn,
  baseline: tailThroughMemory.id,
  targetRatio: 0.5,
};

const watched: Workload = {
  ...tailThroughMemory,
  id: "watched",
  title: "W1 with a console open",
  isWatched: true,
  baseline: tailThroughMemory.id,
  targetRatio: 0.97,
};

const collector =
  (source: (place: Place) => Stage): Pipeline =>
  (place) => [source(place), memoryChannel(), fileSink(place)];
const edge =
  (sink: (place: Place) => Stage): Pipeline =>
  (place) => [tailSource(place), memoryChannel(), sink(place)];

const avroCollector = collector((place) => listenFor("avro", place));
const avroEdge = edge((place) => rpcSink("avro", place));

const tailOverHop: Workload = {
  id: "W4",
  title: "tail → network hop → file, in two processes",
  agents: [collector(forwardSource), edge(forwardSink)],
  expect: withoutCarriageReturn,
  targetRatio: 2,
};

const besideFlume = (id: string, title: string, runByFlume: Pipeline): Workload => ({
  id,
  title,
  agents: [avroCollector, avroEdge],
  runByFlume,
  maxLines: 2_000_000,
  expect: withoutCarriageReturn,
  // Flume's end sets the pace, so the aim is only not to slow it down.
  targetRatio: 1,
});

const overFlumeProtocols: Workload[] = [
  {
    id: "thrift",
    title: "tail → Thrift hop → file, in two processes",
    agents: [collector((place) => listenFor("thrift", place)), edge((place) => rpcSink("thrift", place))],
    maxLines: 2_000_000,
  },
  {
    id: "http",
    title: "8 clients post JSON batches → memory channel → file",
    agents: [collector((place) => listenFor("http", place))],
    clients: { protocol: "http" as const, connections: 8 },
    maxLines: 2_000_000,
  },
  {
    id: "http-sink",
    title: "tail → one HTTP request per event → file, in two processes",
    agents: [collector(blobSource), edge(httpSink)],
    maxLines: 30_000,
  },
  {
    id: "connections",
    title: "1,000 Avro clients → memory channel → file",
    agents: [avroCollector],
    clients: { protocol: "avro" as const, connections: 1000 },
    maxLines: 2_000_000,
  },
].map((workload) => ({ ...workload, expect: withoutCarriageReturn, targetRatio: 2 }));

export const workloads: Workload[] = [
  tailThroughMemory,
  inPlaceOfTail("spooldir", spoolSource),
  inPlaceOfTail("exec", execSource),
  { ...inPlaceOfTail("stdin", stdinSource), feed: throughPipe },
  tailIntoFolders,
  tailThroughDisk,
  tailOverHop,
  besideFlume("from-flume", "Flume tails → Avro hop → the contestant writes a file", avroEdge),
  besideFlume("to-flume", "the contestant tails → Avro hop → Flume writes a file", avroCollector),
  ...overFlumeProtocols,
  watched,
  syslogThroughMemory,
  tailThroughRegexes,
];
