import { definePlugin, defineSource } from "@millrace/core";
import { config } from "./config.ts";
import { TaildirSource } from "./taildir-source.ts";

const taildir = defineSource({
  type: "taildir",
  aliases: ["org.apache.flume.source.taildir.TaildirSource"],
  config,
  replays: true,
  claims: ({ positionFile }) => ({ positionFile }),
  create: (settings, context) => new TaildirSource(settings, context),
});

export default definePlugin({ components: [taildir] });
