import { join } from "node:path";
import type { Config } from "./config.ts";

/** Returns a function that gives the path of the next file, named as Flume names it. */
export function fileNamer(config: Config): () => string {
  const extension = config["sink.pathManager.extension"];
  const startedAt = String(Date.now());
  let series = "";
  let index = 0;
  return () => {
    const stamp = config["sink.pathManager"] === "rolltime" ? localStamp(new Date()) : startedAt;
    [series, index] = [stamp, stamp === series ? index + 1 : 1];
    const name = `${config["sink.pathManager.prefix"]}${stamp}-${index}${extension && `.${extension}`}`;
    return join(config["sink.directory"], name);
  };
}

function localStamp(time: Date): string {
  const shifted = new Date(time.getTime() - time.getTimezoneOffset() * 60_000);
  return shifted.toISOString().replace(/\D/g, "").slice(0, 14);
}
