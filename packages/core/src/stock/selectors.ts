import { z } from "zod";
import { field } from "../config/field.ts";
import { definePlugin, defineSelector } from "../plugin/define.ts";

const replicating = defineSelector({
  type: "replicating",
  aliases: ["org.apache.flume.channel.ReplicatingChannelSelector"],
  config: z.object({
    optional: field.names("channel").default([]).describe("Channels that the source never waits for."),
  }),
  create: ({ optional }, { channels }) => ({
    replicates: true,
    required: channels.filter((channel) => !optional.includes(channel)),
    optional,
    route: (batch) => channels.map((channel) => ({ channel, batch, optional: optional.includes(channel) })),
  }),
});

export default definePlugin({ components: [replicating] });
