import { once } from "node:events";
import { createServer, type AddressInfo, type Socket } from "node:net";
import { defineSource, field, z } from "@millrace/core";
import { charsetField } from "@millrace/lines";
import { Connection } from "./connection.ts";

export const netcat = defineSource({
  type: "netcat",
  aliases: ["org.apache.flume.source.NetcatSource"],
  config: z.object({
    bind: field.word().describe("The host name or address to listen on."),
    port: field.port().describe("The TCP port."),
    "max-line-length": field
      .integer({ min: 1, max: 256 * 1024 * 1024 })
      .default(1024 * 1024)
      .describe("In characters, with the line feed. A longer line is answered with `FAILED` and skipped."),
    "ack-every-event": field
      .boolean()
      .default(true)
      .describe("Answer each line with `OK` once its channels hold it."),
    encoding: charsetField().describe("What clients send. Bodies are UTF-8."),
  }),
  create(config, context) {
    const connections = new Map<Socket, Connection>();
    const server = createServer({ allowHalfOpen: true, noDelay: true }, (socket) => {
      connections.set(socket, new Connection(socket, config, context));
      context.count("OpenConnectionCount");
      socket.on("close", () => {
        connections.delete(socket);
        context.count("OpenConnectionCount", -1);
      });
    });
    return {
      async start() {
        await once(server.listen({ host: config.bind, port: config.port, backlog: 4096 }), "listening");
        server.on("error", context.fail);
        const { address, port } = server.address() as AddressInfo;
        context.log.info(`listening on ${address}:${port}`);
      },
      stop() {
        server.close();
        for (const connection of connections.values()) connection.stop();
      },
      close() {
        for (const socket of connections.keys()) socket.destroy();
      },
    };
  },
});
