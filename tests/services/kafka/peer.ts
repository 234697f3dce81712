import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { withKafkaJars } from "./service.js";

/** Java's client: see `Peer.java` for its calls. */
export function startPeer(servers) {
  const child = spawn("java", withKafkaJars(join(import.meta.dirname, "Peer.java"), servers));
  const exited = once(child, "close");
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  let log = "";
  child.stderr.setEncoding("utf8").on("data", (chunk) => (log = log.slice(-4000) + chunk));
  const call = async (name, parameters) => {
    child.stdin.write(`${JSON.stringify({ do: name, ...parameters })}\n`);
    const { result, error } = JSON.parse((await answers.next()).value ?? JSON.stringify({ error: log }));
    if (error !== undefined) throw new Error(`Java's client could not ${name}: ${error}`);
    return result;
  };
  return {
    call,
    async createTopic(options = {}) {
      const topic = options.topic ?? `topic-${randomUUID().slice(0, 8)}`;
      await call("create", { ...options, topic });
      return topic;
    },
    /** A record may be just its value. */
    produce: (topic, records, options) =>
      call("produce", {
        topic,
        records: records.map((record) => (typeof record === "string" ? { value: record } : record)),
        ...options,
      }),
    consume: (topic) => call("consume", { topic }),
    values: async (topic) => (await call("consume", { topic })).map(({ value }) => value),
    stop: () => (child.kill("SIGKILL"), exited),
  };
}

export const numbered = (count, from = 0) =>
  Array.from({ length: count }, (_, index) => `event ${from + index}`);
