import { z } from "zod";
import { definePlugin, defineSinkProcessor } from "../plugin/define.ts";
import { firstReady } from "../delivery/sink-group.ts";

const defaultProcessor = defineSinkProcessor({
  type: "default",
  aliases: ["org.apache.flume.sink.DefaultSinkProcessor"],
  config: z.object({}),
  create: (_, { sinks }) => firstReady(sinks),
});

export default definePlugin({ components: [defaultProcessor] });
