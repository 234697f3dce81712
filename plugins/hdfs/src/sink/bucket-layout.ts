import { posix } from "node:path";
import type { Batch, Context } from "@millrace/core";
import { PathTemplate, type Bucket, type Rounding } from "@millrace/escapes";
import type { EditableFileSystem } from "@millrace/files";
import type { FileName, Layout } from "@millrace/rolling";
import type { Config } from "./config.ts";

/** A dot, the file's number, and what recovery may add. */
const NUMBER_BYTES = 14 + 13;

const FALLBACKS = {
  EventMissingTimestampCount: "have no usable timestamp header, and are filed under the time of writing",
  EventMissingHeaderCount: "lack a header that the path names",
  BucketDivertedCount: "belong in a directory whose name a file has taken, and are filed under unknown",
};

interface Series {
  number: number;
  /** Its next file takes its number from the clock. */
  hasLapsed: boolean;
  isDiverted: boolean;
}

/** Names files as Flume does: `PATH/PREFIX.NUMBER` and a suffix, in a series for each expansion. */
export class BucketLayout implements Layout {
  readonly #config: Config;
  readonly #context: Context;
  readonly #template: PathTemplate;
  readonly #suffix: string;
  readonly #inUseSuffix: string;
  /** The latest ones. One that is forgotten starts again from the clock. */
  readonly #series = new Map<string, Series>();
  readonly #warned = new Set<string>();

  constructor(config: Config, context: Context, extension: string) {
    const { scheme, path } = config["hdfs.path"];
    const unit = config["hdfs.roundUnit"].toLowerCase() as Rounding["unit"];
    this.#config = config;
    this.#context = context;
    this.#suffix = config["hdfs.fileSuffix"] || extension;
    this.#inUseSuffix = config["hdfs.emptyInUseSuffix"] ? "" : config["hdfs.inUseSuffix"];
    this.#template = new PathTemplate(`${path}/${config["hdfs.filePrefix"]}`, {
      zone: config["hdfs.timeZone"],
      rounding: config["hdfs.round"] ? { unit, value: config["hdfs.roundValue"] } : undefined,
      useLocalTime: config["hdfs.useLocalTimeStamp"],
      allowsColons: scheme === "file",
      reservedBytes:
        NUMBER_BYTES + Buffer.byteLength(config["hdfs.inUsePrefix"] + this.#suffix + this.#inUseSuffix),
    });
  }

  prepare(): Promise<void> {
    return this.#template.start(this.#context.log);
  }

  split(batch: Batch): Bucket[] {
    const { buckets, untimed, incomplete } = this.#template.split(batch);
    if (untimed > 0) this.#note("EventMissingTimestampCount", untimed);
    if (incomplete > 0) this.#note("EventMissingHeaderCount", incomplete);
    return buckets;
  }

  nextName(bucket: string): FileName {
    const series = this.#seriesOf(bucket);
    series.number = Math.max(series.number, series.hasLapsed ? Date.now() : 0) + 1;
    series.hasLapsed = false;
    const { directory, name } = series.isDiverted
      ? this.#template.fallbackOf(bucket)
      : this.#template.placeOf(bucket);
    const finalName = `${name}.${series.number}${this.#suffix}`;
    const finalPath = posix.normalize(directory + finalName);
    const path = posix.normalize(
      directory + this.#config["hdfs.inUsePrefix"] + finalName + this.#inUseSuffix,
    );
    return path === finalPath ? { path } : { path, finalPath };
  }

  lapse(bucket: string): void {
    const series = this.#series.get(bucket);
    if (series) series.hasLapsed = true;
  }

  /** A header may name something that is there as a file. No retry would get past that. */
  async divert(bucket: string, files: EditableFileSystem): Promise<boolean> {
    const series = this.#seriesOf(bucket);
    const { base } = this.#template;
    if (series.isDiverted) return false;
    let path = base;
    for (const level of this.#template.placeOf(bucket).directory.slice(base.length).split("/").slice(0, -1)) {
      path = posix.join(path, level);
      const status = await files.status(path).catch(() => undefined);
      if (!status) return false;
      if (status.isDirectory) continue;
      this.#note("BucketDivertedCount", 1);
      return (series.isDiverted = true);
    }
    return false;
  }

  #seriesOf(bucket: string): Series {
    const series = this.#series.get(bucket) ?? { number: 0, hasLapsed: true, isDiverted: false };
    this.#series.delete(bucket);
    this.#series.set(bucket, series);
    if (this.#series.size > this.#config["hdfs.maxOpenFiles"])
      this.#series.delete(this.#series.keys().next().value!);
    return series;
  }

  #note(counter: keyof typeof FALLBACKS, amount: number): void {
    this.#context.count(counter, amount);
    if (this.#warned.has(counter)) return;
    this.#warned.add(counter);
    this.#context.log.warn(`some events ${FALLBACKS[counter]}; see ${counter}`);
  }
}
