import { definePlugin, z } from "@millrace/core";
import { defineConnector } from "@millrace/sql-connector";
import { SqlServerConnection } from "./connection.ts";

export default definePlugin({
  components: [
    defineConnector({
      type: "sqlserver",
      aliases: ["jtds"],
      config: z.object({}),
      create: () => ({ connect: (options) => SqlServerConnection.open(options) }),
    }),
  ],
});
