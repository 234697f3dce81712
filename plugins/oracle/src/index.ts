import { definePlugin, z } from "@millrace/core";
import { defineConnector } from "@millrace/sql-connector";
import { OracleConnection } from "./connection.ts";

export default definePlugin({
  components: [
    defineConnector({
      type: "oracle",
      config: z.object({}),
      create: () => ({ connect: (options) => OracleConnection.open(options) }),
    }),
  ],
});
