import { defineChannel, definePlugin } from "@millrace/core";
import { config, sqlitePathOf } from "./config.ts";
import { JdbcStore } from "./store.ts";

export default definePlugin({
  components: [
    defineChannel({
      type: "jdbc",
      aliases: ["org.apache.flume.channel.jdbc.JdbcChannel"],
      config,
      advise: ({ "driver.url": url }) => ({
        "driver.url": url?.startsWith("jdbc:derby:")
          ? `Derby cannot be read; events are kept in ${sqlitePathOf(url)}, so let Flume drain this channel first`
          : undefined,
      }),
      create: (settings, context) => new JdbcStore(settings, context),
    }),
  ],
});
