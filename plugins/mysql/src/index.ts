import { definePlugin, z } from "@millrace/core";
import { defineConnector } from "@millrace/sql-connector";
import { MysqlConnection } from "./connection.ts";

export default definePlugin({
  components: [
    defineConnector({
      type: "mysql",
      aliases: ["mariadb"],
      config: z.object({}),
      create: () => ({ connect: (options) => MysqlConnection.open(options) }),
    }),
  ],
});
