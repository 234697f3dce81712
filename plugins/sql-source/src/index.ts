import { definePlugin, defineSource } from "@millrace/core";
import { configFor } from "./config.ts";
import { SqlSource } from "./source.ts";

const define = (type: string, format: "json" | "csv") =>
  defineSource({
    type,
    config: configFor(format),
    replays: true,
    create: (config, context) => new SqlSource(config, context),
  });

export default definePlugin({
  components: [define("sql", "json"), define("org.keedio.flume.source.SQLSource", "csv")],
});
