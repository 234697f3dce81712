import { overTcp, throughPipe } from "../feeds.ts";
import { execSource, fileChannel, fileSink, filterAndExtract, memoryChannel } from "./stages.ts";
import { FIRST_TWO_WORDS, KEPT_LINES, spoolSource, stdinSource, syslogSource, tailSource } from "./stages.ts";
import type { Place, Rewrite, Stage, Workload } from "./workload.ts";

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

export const workloads: Workload[] = [
  tailThroughMemory,
  inPlaceOfTail("spooldir", spoolSource),
  inPlaceOfTail("exec", execSource),
  { ...inPlaceOfTail("stdin", stdinSource), feed: throughPipe },
  tailThroughDisk,
  syslogThroughMemory,
  tailThroughRegexes,
];
