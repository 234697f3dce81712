import { Column, overlayHeader, type Batch, type Interceptor } from "@millrace/core";
import type { Config } from "./config.ts";
import { FieldValues } from "./field-values.ts";
import { PathNode } from "./paths.ts";
import { scan } from "./scan.ts";
import { timeReader, type TimeReader } from "./time.ts";

export class JsonInterceptor implements Interceptor {
  readonly #config: Config;
  readonly #root = new PathNode();
  readonly #names: readonly string[];
  /** One for each of `names`, and then the time's, if it is wanted. */
  readonly #nodes: readonly PathNode[];
  readonly #readTime: TimeReader | undefined;

  constructor(config: Config) {
    const { "headers.*": headers, timestampField } = config;
    this.#config = config;
    this.#names = [...headers.keys()];
    this.#nodes = [...headers.values(), ...(timestampField ? [timestampField] : [])].map((path) =>
      this.#root.add(path),
    );
    this.#readTime = timestampField && timeReader(config.timestampFormat, config.timeZone);
  }

  intercept(batch: Batch, reject: (rows: readonly number[], reason: string) => void): Batch {
    const { data, starts, ends } = batch.bodies;
    const fields = this.#nodes.map((node) => new FieldValues(node, batch.bodies));
    const errors = new Map<number, "invalid" | "timestamp">();
    for (let row = 0; row < starts.length; row++) {
      if (scan(data, starts[row]!, ends[row]!, this.#root)) for (const values of fields) values.take(row);
      else errors.set(row, "invalid");
    }
    const invalid = [...errors.keys()];

    let result = this.#names.reduce(
      (events, name, index) => overlayHeader(events, name, fields[index]!.finish()),
      batch,
    );
    if (this.#readTime) {
      const written = fields.at(-1)!.finish();
      const times: (string | undefined)[] = [];
      for (let row = 0; row < starts.length; row++) {
        const instant = this.#readTime(written.text(row) ?? "");
        times.push(instant?.toString());
        if (instant === undefined && !errors.has(row)) errors.set(row, "timestamp");
      }
      result = overlayHeader(result, "timestamp", Column.from(times));
    }
    if (errors.size === 0) return result;

    const { onInvalid, errorHeader } = this.#config;
    result = overlayHeader(result, errorHeader, Column.from(Array.from(starts, (_, row) => errors.get(row))));
    if (onInvalid === "reject" && invalid.length > 0) reject(invalid, "the body is not valid JSON");
    return onInvalid === "tag" ? result : result.filter((row) => errors.get(row) !== "invalid");
  }
}
