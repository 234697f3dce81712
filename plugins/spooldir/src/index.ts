import { definePlugin, defineSource } from "@millrace/core";
import { config } from "./config.ts";
import { avro } from "./deserializers/avro.ts";
import { blob } from "./deserializers/blob.ts";
import { line } from "./deserializers/line.ts";
import { SpoolSource } from "./spool-source.ts";

const spooldir = defineSource({
  type: "spooldir",
  aliases: ["org.apache.flume.source.SpoolDirectorySource"],
  config,
  replays: true,
  create: (settings, context) => new SpoolSource(settings, context),
});

export default definePlugin({ components: [spooldir, line, avro, blob] });
