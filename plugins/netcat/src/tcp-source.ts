import { defineSource, field, z } from "@millrace/core";
import { charsetField } from "@millrace/lines";
import { readSocket, rehearseClient, tcpFields, TcpListener } from "@millrace/listener";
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
    ...tcpFields(),
  }),
  create(config, context) {
    const listener = new TcpListener(
      {
        host: config.bind,
        ports: [config.port],
        maxConnections: config.maxConnections,
        accept: (socket) => readSocket(socket, new Connection(socket, config, context), context),
      },
      context,
    );
    return {
      start: () => listener.start(),
      stop: () => listener.drain().then(() => listener.stop()),
      close: () => listener.close(),
      rehearse: (input) => rehearseClient(input, (socket) => new Connection(socket, config, context)),
    };
  },
});
