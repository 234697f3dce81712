import { definePlugin, defineSink, type Context } from "@millrace/core";
import { LocalFileSystem } from "@millrace/files";
import { streamFormat } from "@millrace/formats";
import { RollingSink, type RollingPlan } from "@millrace/rolling";
import { config, type Config } from "./config.ts";
import { fileNamer } from "./file-names.ts";

const fileRoll = defineSink({
  type: "file_roll",
  aliases: ["org.apache.flume.sink.RollingFileSink"],
  config,
  create: (settings, context) => new RollingSink(planOf(settings, context), context),
});

export default definePlugin({ components: [fileRoll] });

function planOf(settings: Config, context: Context): RollingPlan {
  const nextPath = fileNamer(settings);
  return {
    openFileSystem: async () => new LocalFileSystem(),
    format: streamFormat(context.create(settings["sink.serializer"])),
    layout: {
      start: (files) => files.makeDirectory(settings["sink.directory"]),
      nextName: () => ({ path: nextPath() }),
    },
    limits: { seconds: settings["sink.rollInterval"] },
  };
}
