import { definePlugin, defineSink } from "@millrace/core";
import { config } from "./config.ts";
import { RollingSink } from "./rolling-sink.ts";

const fileRoll = defineSink({
  type: "file_roll",
  aliases: ["org.apache.flume.sink.RollingFileSink"],
  config,
  create: (settings, context) => new RollingSink(settings, context),
});

export default definePlugin({ components: [fileRoll] });
