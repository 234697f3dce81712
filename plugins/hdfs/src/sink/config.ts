import { field, z } from "@millrace/core";
import { Template, timeZoneField } from "@millrace/escapes";
import { parseLocation, type Location } from "@millrace/files";

const MIB = 1024 * 1024;
/** With the file's number, they must leave room for its name. */
const LONGEST_AFFIX = 50;

/** As in Flume, a negative one is none. */
const limit = () => field.integer().transform((value) => Math.max(0, value));
const suffix = () => affix().refine((text) => !text.includes("/"), "must not hold a /");
const affix = () =>
  field
    .text()
    .refine((text) => Buffer.byteLength(text) <= LONGEST_AFFIX, `must be at most ${LONGEST_AFFIX} bytes`);

function readPath(text: string): Location {
  const location = parseLocation(text);
  const { scheme, authority = "", path } = location;
  if (authority.includes("%")) throw new Error("only the path may hold escape sequences, not the host");
  if (scheme !== "file" && new Template(path).fixedStart.includes(":"))
    throw new Error(
      "must be a URL, such as hdfs://namenode:8020/logs or file:///var/logs, or a path with no colon",
    );
  checked(path);
  return location;
}

/** Throws for an escape that cannot be expanded. */
function checked(template: string): string {
  new Template(template);
  return template;
}

const keys = z.object({
  "hdfs.path": field
    .parsed({ syntax: "path", shape: "URL" }, readPath)
    .describe(
      "The directory, with escape sequences. Without a scheme it is on Hadoop's default file system.",
    ),
  "hdfs.filePrefix": field
    .parsed({ syntax: "text", shape: "text" }, checked)
    .default("FlumeData")
    .describe("Starts each file's name. It takes escape sequences."),
  "hdfs.fileSuffix": suffix()
    .optional()
    .describe("Ends each file's name. By default, the codec's extension."),
  "hdfs.inUsePrefix": affix().default("").describe("Goes before the name while the file is open."),
  "hdfs.inUseSuffix": suffix().default(".tmp").describe("Goes after the name while the file is open."),
  "hdfs.emptyInUseSuffix": field.boolean().default(false).describe("Use no `hdfs.inUseSuffix`."),

  "hdfs.rollInterval": limit()
    .default(300)
    .describe("Seconds from a file's first event until it is closed; 0 is never."),
  "hdfs.rollSize": limit()
    .default(128 * MIB)
    .describe("Bytes of bodies, before compression, at which a file is closed; 0 is never."),
  "hdfs.rollCount": limit().default(0).describe("Events at which a file is closed; 0 is never."),
  "hdfs.idleTimeout": limit()
    .default(1800)
    .describe("Seconds without an event after which a file is closed; 0 is never."),
  "hdfs.maxOpenFiles": field
    .integer({ min: 1 })
    .default(5000)
    .describe("Past this, the file that was written to longest ago is closed."),

  "hdfs.fileType": field
    .choice("SequenceFile", "DataStream", "CompressedStream")
    .default("SequenceFile")
    .meta({ exact: true })
    .describe(
      "`DataStream` is the serializer's bytes as they are, and `CompressedStream` the same through the codec.",
    ),
  "hdfs.writeFormat": field
    .choice("Writable", "Text")
    .default("Writable")
    .meta({
      exact: (peek: (key: string) => string | undefined) => !/Stream$/i.test(peek("hdfs.fileType") ?? ""),
    })
    .describe("The class of a SequenceFile's values: `BytesWritable` or `Text`."),
  "hdfs.codeC": field
    .component("codec")
    .optional()
    .meta({ exact: true })
    .describe("Compresses a `CompressedStream`, or a SequenceFile's blocks."),
  serializer: field
    .component("serializer", "text")
    .meta({ exact: true })
    .describe("Turns events into the bytes of a `DataStream` or a `CompressedStream`."),

  "hdfs.timeZone": timeZoneField()
    .optional()
    .describe("The zone of the times in paths. By default, the agent's."),
  "hdfs.useLocalTimeStamp": field
    .boolean()
    .default(false)
    .describe("Paths take the time of writing rather than the `timestamp` header."),
  "hdfs.round": field.boolean().default(false).describe("Round the times in paths down."),
  "hdfs.roundValue": field.integer().default(1).describe("To a multiple of this: up to 60, or for hours 24."),
  "hdfs.roundUnit": field.word().default("second").describe("`second`, `minute` or `hour`."),

  "hdfs.kerberosPrincipal": field.word().optional().describe("Log in to Kerberos as this principal."),
  "hdfs.kerberosKeytab": field.path().optional().describe("The keytab that holds its key."),
  "hdfs.proxyUser": field.word().optional().describe("Write as this user."),
  "hdfs.httpAddress": field.word().optional().describe("The file system's `httpAddress`."),
  "hdfs.callTimeout": limit().optional().describe("The file system's `callTimeout`, in milliseconds."),
  "hdfs.maxUncommittedBytes": field
    .integer({ min: 1 })
    .optional()
    .describe(
      "How much may await a commit, and so be held in memory. By default 64 MiB, or for `file://` 20 MiB.",
    ),
  "hdfs.fs.*": field.map(field.text()).describe("Any other key of the file system."),
  "hdfs.retryInterval": field
    .integer()
    .default(180)
    .describe("The most seconds between attempts to cut back or rename a file."),

  "hdfs.batchSize": field.ignored("It writes whatever is waiting."),
  "hdfs.closeTries": field.ignored("It never gives up on a file."),
  "hdfs.minBlockReplicas": field.ignored("A lack of replicas closes no file."),
  "hdfs.threadsPoolSize": field.ignored("It needs no threads."),
  "hdfs.rollTimerPoolSize": field.ignored("It needs no threads."),
  "hdfs.useRawLocalFileSystem": field.ignored("It writes no `.crc` files."),
});

export type Config = z.output<typeof keys>;

export const config = keys.check(({ value, issues }) => {
  for (const [key, message] of Object.entries(faultsOf(value))) {
    if (message) issues.push({ code: "custom", path: [key], message, input: undefined });
  }
});

function faultsOf(config: Config): Record<string, string | false> {
  const { "hdfs.fileType": fileType, "hdfs.codeC": codec, "hdfs.round": rounds } = config;
  const unit = config["hdfs.roundUnit"].toLowerCase();
  const most = unit === "hour" ? 24 : 60;
  return {
    "hdfs.codeC": codec
      ? fileType === "DataStream" &&
        "a DataStream takes none; remove it, or set hdfs.fileType = CompressedStream"
      : fileType === "CompressedStream" && "a CompressedStream needs one, such as gzip",
    "hdfs.roundUnit":
      rounds &&
      !["second", "minute", "hour"].includes(unit) &&
      "must be second, minute or hour; to keep what Flume did, set hdfs.round = false",
    "hdfs.roundValue":
      rounds &&
      (config["hdfs.roundValue"] < 1 || config["hdfs.roundValue"] > most) &&
      `must be from 1 to ${most}`,
  };
}
