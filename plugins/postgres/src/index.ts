import { definePlugin, z } from "@millrace/core";
import { defineConnector } from "@millrace/sql-connector";
import { PostgresConnection } from "./connection.ts";
import { logIn } from "./log-in.ts";

export default definePlugin({
  components: [
    defineConnector({
      type: "postgres",
      aliases: ["postgresql"],
      config: z.object({}),
      create: () => ({ connect: async (options) => PostgresConnection.over(await logIn(options)) }),
    }),
  ],
});
