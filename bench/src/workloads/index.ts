import { fileChannel, fileSink, memoryChannel, tailSource } from "./stages.ts";
import type { Workload } from "./workload.ts";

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

export const workloads = [tailThroughMemory, tailThroughDisk];
