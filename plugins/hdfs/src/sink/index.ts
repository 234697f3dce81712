import { defineSink, stopComponent, type Context } from "@millrace/core";
import { openFileSystem, parseLocation, type EditableFileSystem } from "@millrace/files";
import { sequenceFileFormat, streamFormat } from "@millrace/formats";
import { RollingSink, type RollingPlan } from "@millrace/rolling";
import { advise } from "./advice.ts";
import { BucketLayout } from "./bucket-layout.ts";
import { config, type Config } from "./config.ts";

const LOGIN = ["kerberosPrincipal", "kerberosKeytab", "proxyUser"] as const;
const PASSED_ON = [...LOGIN, "httpAddress", "callTimeout"] as const;
/** A remote commit leaves the link idle for some round trips, so each should cover much. */
const REMOTE_UNCOMMITTED_BYTES = 64 * 1024 * 1024;

export const hdfsSink = defineSink({
  type: "hdfs",
  aliases: ["org.apache.flume.sink.hdfs.HDFSEventSink"],
  config,
  needs: ({ "hdfs.path": { scheme = "hdfs" } }) => ({
    "hdfs.path": scheme === "file" ? undefined : ["file_system", scheme],
  }),
  advise,
  create: (settings, context) => new RollingSink(planOf(settings, context), context),
});

function planOf(settings: Config, context: Context): RollingPlan {
  const { scheme, authority } = settings["hdfs.path"];
  const codec = settings["hdfs.codeC"] && context.create(settings["hdfs.codeC"]);
  const format =
    settings["hdfs.fileType"] === "SequenceFile"
      ? sequenceFileFormat(settings["hdfs.writeFormat"], codec)
      : streamFormat(settings.serializer.create(lendingKeys(settings, context)), codec);
  return {
    root: (scheme ? `${scheme}:` : "") + (scheme || authority ? `//${authority ?? ""}` : ""),
    openFileSystem: (root = "") => connect(root, settings, context),
    format,
    layout: new BucketLayout(settings, context, format.extension),
    limits: {
      seconds: settings["hdfs.rollInterval"],
      idleSeconds: settings["hdfs.idleTimeout"],
      bytes: settings["hdfs.rollSize"],
      events: settings["hdfs.rollCount"],
      openFiles: settings["hdfs.maxOpenFiles"],
    },
    uncommittedBytes:
      settings["hdfs.maxUncommittedBytes"] ?? (scheme === "file" ? undefined : REMOTE_UNCOMMITTED_BYTES),
    retryMs: settings["hdfs.retryInterval"] > 0 ? settings["hdfs.retryInterval"] * 1000 : undefined,
  };
}

function fileSystemKeys(settings: Config): Record<string, string> {
  const keys = Object.fromEntries(settings["hdfs.fs.*"]);
  for (const key of PASSED_ON) {
    const value = settings[`hdfs.${key}`];
    if (value !== undefined) keys[key] = String(value);
  }
  return keys;
}

/** Lets a serializer read its schema with the sink's login, and on the sink's own cluster with all of its keys. */
function lendingKeys(settings: Config, context: Context): Context {
  const { scheme = "hdfs", authority } = settings["hdfs.path"];
  return {
    ...context,
    resolve(kind, type, keys) {
      if (kind !== "file_system" || type !== scheme) return context.resolve(kind, type, keys);
      const lent = Object.entries(fileSystemKeys(settings)).filter(
        ([key]) => keys?.authority === authority || LOGIN.some((name) => name === key),
      );
      return context.resolve(kind, type, { ...Object.fromEntries(lent), ...keys });
    },
  };
}

async function connect(root: string, settings: Config, context: Context): Promise<EditableFileSystem> {
  const files = await openFileSystem(context, parseLocation(`${root}/`), fileSystemKeys(settings));
  if (!files.isObjectStore) return files;
  await files.close();
  throw stopComponent(`${root} cannot append to files or rename them, which this sink needs`);
}
