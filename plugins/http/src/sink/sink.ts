import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { defineSink } from "@millrace/core";
import { HttpClient } from "@millrace/http-client";
import { sinkConfig } from "./config.ts";
import { FORMATS } from "./formats.ts";
import { verdictOn } from "./verdict.ts";

const compress = promisify(gzip);

export const httpSink = defineSink({
  type: "http",
  aliases: ["org.apache.flume.sink.http.HttpSink"],
  config: sinkConfig,
  advise: ({ defaultRollback, "rollback.*": rollback }) => ({
    defaultRollback:
      defaultRollback === false ? "events will not wait out an outage that answers 5xx" : undefined,
    rollback:
      rollback.get("4XX") === false && !rollback.has("429")
        ? "4XX = false covers 401, 403, 404 and 429 too, so events will not wait for those to pass"
        : undefined,
  }),
  create(config, context) {
    const client = new HttpClient(config, context, {
      headers: {
        "Content-Type":
          config.contentTypeHeader ?? (config.format === "json" ? "application/json" : "text/plain"),
        Accept: config.acceptHeader,
        ...(config.compression === "gzip" && { "Content-Encoding": "gzip" }),
        ...Object.fromEntries(config["headers.*"]),
      },
    });
    return {
      batchSize: config.format === "body" ? 1 : config.batchSize,
      start: () => client.open(),
      async write(batch, signal) {
        const body = FORMATS[config.format](batch);
        const answer = await client.post(config.compression === "gzip" ? await compress(body) : body, signal);
        const error = verdictOn(answer, batch.length, config);
        if (error) throw error;
      },
      close: () => client.close(),
    };
  },
});
