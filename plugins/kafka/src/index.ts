import { definePlugin } from "@millrace/core";
import { kafkaChannel } from "./channel.ts";
import { kafkaSink } from "./sink.ts";
import { kafkaSource } from "./source.ts";

export default definePlugin({ components: [kafkaSource, kafkaChannel, kafkaSink] });
