import { defineChannel, definePlugin } from "@millrace/core";
import { config, fromSpillable, spillableConfig } from "./config.ts";
import { FileStore } from "./file-store.ts";

const file = defineChannel({
  type: "file",
  aliases: ["org.apache.flume.channel.file.FileChannel"],
  config,
  claims: ({ dataDirs, checkpointDir }) => ({ dataDirs, checkpointDir }),
  create: (settings, context) => new FileStore(settings, context),
});

const spillable = defineChannel({
  type: "spillablememory",
  aliases: ["org.apache.flume.channel.SpillableMemoryChannel"],
  config: spillableConfig,
  claims: ({ dataDirs, checkpointDir }) => ({ dataDirs, checkpointDir }),
  create: (settings, context) => new FileStore(fromSpillable(settings), context),
});

export default definePlugin({ components: [file, spillable] });
