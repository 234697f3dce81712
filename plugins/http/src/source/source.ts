import { defineSource } from "@millrace/core";
import { TcpListener } from "@millrace/listener";
import { adviseTls, loadServerTls } from "@millrace/tls";
import { sourceConfig } from "./config.ts";
import { HttpServer } from "./server.ts";

export const httpSource = defineSource({
  type: "http",
  aliases: ["org.apache.flume.source.http.HTTPSource"],
  config: sourceConfig,
  advise: adviseTls,
  create(config, context) {
    const server = new HttpServer(config, context);
    const listener = new TcpListener(
      {
        host: config.bind,
        ports: [config.port],
        maxConnections: config.maxConnections,
        loadTls: async () => {
          const tls = await loadServerTls(config);
          return tls && { ...tls, handshakeTimeout: config.idleTimeout };
        },
        accept(socket) {
          server.serve(socket);
          // A request that is cut short was never acknowledged, so its client still has the events.
          return { stop() {} };
        },
      },
      context,
    );
    return {
      start() {
        server.start();
        return listener.start();
      },
      rehearse: (body, path = "/") => server.rehearse(body, path),
      stop: () => listener.stop(),
      close() {
        server.close();
        listener.close();
      },
    };
  },
});
