import type { Place, Stage } from "./workload.ts";

export const localHdfsSink = (path: string): Stage => ({
  flume: {
    "sinks.k.type": "hdfs",
    "sinks.k.hdfs.path": `file://${path}`,
    "sinks.k.hdfs.fileType": "DataStream",
    "sinks.k.hdfs.batchSize": 100,
  },
});

export const minuteFolders = ({ outputDir }: Place): Stage => ({
  flume: {
    "sources.s.interceptors": "t",
    "sources.s.interceptors.t.type": "timestamp",
    ...localHdfsSink(`${outputDir}/%Y-%m-%d/%H%M`).flume,
    "sinks.k.hdfs.timeZone": "UTC",
  },
});
