import { definePlugin, z } from "@millrace/core";
import { defineConnector } from "@millrace/sql-connector";
import { OdbcConnection } from "./connection.ts";

export default definePlugin({
  components: [
    defineConnector({
      type: "odbc",
      aliases: ["db2", "netezza"],
      config: z.object({}),
      create: () => ({ connect: (options) => OdbcConnection.open(options) }),
    }),
  ],
});
