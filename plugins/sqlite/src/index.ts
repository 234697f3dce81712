import { definePlugin, z } from "@millrace/core";
import { defineConnector } from "@millrace/sql-connector";
import { SqliteConnection } from "./connection.ts";

export default definePlugin({
  components: [
    defineConnector({
      type: "sqlite",
      config: z.object({}),
      create: () => ({ connect: (options) => SqliteConnection.open(options) }),
    }),
  ],
});
