import { expandPath, field, z } from "@millrace/core";

const NO_CHECKPOINTS = "The ledger is written with every commit, in two copies.";
const NO_REPLAY = "Recovery reads only the end of the log.";
const ALWAYS_SYNCED = "Every put is synced; puts that wait share one sync.";

export const config = z.object({
  dataDirs: field
    .parsed({ syntax: "path", shape: "paths", exact: true }, (text) => {
      const paths = text
        .split(",")
        .map((path) => path.trim())
        .filter(Boolean);
      if (paths.length === 0) throw new Error("names no directory");
      return [...new Set(paths.map(expandPath))];
    })
    .optional()
    .describe(
      "Comma-separated directories that take the log's segments in turn. By default, one under the state directory.",
    ),
  checkpointDir: field
    .path()
    .optional()
    .meta({ exact: true })
    .describe("Where the ledger is kept. By default, beside the data."),
  backupCheckpointDir: field
    .path()
    .optional()
    .describe("Only read, to take over Flume's events if its checkpoint in `checkpointDir` is unusable."),
  capacity: field.integer({ min: 1 }).default(1_000_000).describe("The most events that it holds."),
  "keep-alive": field
    .integer({ min: 0 })
    .default(3)
    .describe(
      "Seconds without room after which it is reported as full, and RPC and HTTP clients are told to try again.",
    ),
  maxFileSize: field
    .integer({ min: 1 })
    .optional()
    .describe("Bytes after which a segment takes no more appends. Values above 32 MiB count as 32 MiB."),
  minimumRequiredSpace: field
    .integer({ min: 0 })
    .default(64 * 1024 * 1024)
    .describe("With fewer bytes than this free on its disk, it holds back its sources and goes on draining."),
  transactionCapacity: field.ignored("A batch of any size is taken in as room allows."),
  checkpointInterval: field.ignored(NO_CHECKPOINTS),
  checkpointOnClose: field.ignored(NO_CHECKPOINTS),
  useDualCheckpoints: field.ignored(NO_CHECKPOINTS),
  compressBackupCheckpoint: field.ignored(NO_CHECKPOINTS),
  "use-log-replay-v1": field.ignored(NO_REPLAY),
  "use-fast-replay": field.ignored(NO_REPLAY),
  fsyncPerTransaction: field.ignored(ALWAYS_SYNCED),
  fsyncInterval: field.ignored(ALWAYS_SYNCED),
  "encryption.*": field.refused(
    "the file channel does not encrypt, and would store these events in the clear; put it on an encrypted volume and remove the encryption keys",
  ),
});

export type Config = z.output<typeof config>;

const OVERFLOW_CAPACITY = 100_000_000;
const NO_MEMORY_TIER = "Events are kept on disk, not in memory.";

export const spillableConfig = config.extend({
  memoryCapacity: field
    .integer({ min: 0 })
    .default(10_000)
    .describe("Counts towards the most events that it holds."),
  overflowCapacity: field.integer().default(OVERFLOW_CAPACITY).describe("It holds this many events more."),
  overflowTimeout: config.shape["keep-alive"],
  capacity: field.ignored("As in Flume, `memoryCapacity` and `overflowCapacity` set it."),
  "keep-alive": field.ignored("As in Flume, `overflowTimeout` sets it."),
  overflowDeactivationThreshold: field.ignored(NO_MEMORY_TIER),
  byteCapacity: field.ignored(NO_MEMORY_TIER),
  byteCapacityBufferPercentage: field.ignored(NO_MEMORY_TIER),
  avgEventSize: field.ignored(NO_MEMORY_TIER),
});

export function fromSpillable(settings: z.output<typeof spillableConfig>): Config {
  const capacity = settings.memoryCapacity + Math.max(0, settings.overflowCapacity);
  // Flume too falls back on the default when both are 0.
  return { ...settings, capacity: capacity || OVERFLOW_CAPACITY, "keep-alive": settings.overflowTimeout };
}
