import { setTimeout as delay } from "node:timers/promises";
import { field, z, type Source, type SourceContext } from "@millrace/core";
import { checkIpFilter, ipFilterFields, ipRulesOf, tcpFields, TcpListener } from "@millrace/listener";
import { checkServerTls, loadServerTls, serverTlsFields } from "@millrace/tls";
import { AcceptedEvents } from "./accepted-events.ts";
import { deflatedIfMarked } from "./wire/deflate-beneath-tls.ts";
import { MemoryBudget } from "./memory-budget.ts";
import { ServedConnection } from "./served-connection.ts";
import type { Protocol } from "./wire/protocol.ts";

const MIB = 1024 * 1024;
/** Answers are a few bytes each. */
const REPLY_DEFLATE_LEVEL = 1;
/** A stuck channel must not hold up a stop. */
const LAST_ANSWERS_MS = 2000;

/** The keys that the Avro and Thrift sources share. Add a protocol's own with `safeExtend`. */
export const rpcSourceConfig = z
  .object({
    bind: field.word().describe("The host name or address to listen on."),
    port: field.port().describe("The TCP port."),
    threads: field.ignored("One thread serves all clients."),
    maxMessageBytes: field
      .integer({ min: 4096, max: 1024 * MIB })
      .default(64 * MIB)
      .describe("The largest call, after inflating. A client that sends a larger one is disconnected."),
    idleTimeout: field
      .integer({ min: 0, max: 2 ** 31 - 1 })
      .default(3_600_000)
      .describe("Milliseconds of silence after which a client is disconnected. With 0, never."),
    ...tcpFields(),
    ...ipFilterFields(),
    ...serverTlsFields(),
  })
  .superRefine(checkServerTls)
  .superRefine(checkIpFilter);

export function createRpcSource(
  protocol: Protocol,
  config: z.output<typeof rpcSourceConfig> & { readonly "compression-type"?: "none" | "deflate" },
  context: SourceContext,
): Source {
  const deflateLevel = config["compression-type"] === "deflate" ? REPLY_DEFLATE_LEVEL : undefined;
  const options = { protocol, maxMessageBytes: config.maxMessageBytes, deflateLevel };
  const accepted = new AcceptedEvents();
  const memory = new MemoryBudget(config.maxMessageBytes);
  const unfinished = new Set<Promise<void>>();
  const listener = new TcpListener(
    {
      host: config.bind,
      ports: [config.port],
      maxConnections: config.maxConnections,
      ipRules: ipRulesOf(config),
      idleMs: config.idleTimeout,
      loadTls: () => loadServerTls(config),
      unwrapTls: deflateLevel === undefined ? undefined : deflatedIfMarked,
      accept(socket, _, isUnwrapped) {
        const connection = new ServedConnection(
          socket,
          isUnwrapped ? { ...options, deflateLevel: undefined } : options,
          accepted,
          memory.share(),
          context,
        );
        const { finished } = connection;
        unfinished.add(finished);
        void finished.then(() => unfinished.delete(finished));
        return connection;
      },
    },
    context,
  );
  return {
    start: () => listener.start(),
    stop: () => listener.stop(),
    async close() {
      await Promise.race([Promise.all(unfinished), delay(LAST_ANSWERS_MS, undefined, { ref: false })]);
      listener.close();
    },
  };
}
