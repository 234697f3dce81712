// Before Kafka 4, each broker registers in ZooKeeper, as JSON under /brokers/ids.

import { z, type NodeTree } from "@millrace/core";

const BROKERS = "/brokers/ids";

const registration = z.object({
  /** Such as `INTERNAL://broker1:9092`. */
  endpoints: z.array(z.string()).default([]),
  listener_security_protocol_map: z.record(z.string(), z.string()).default({}),
});

/** The endpoints at which the registered brokers speak a security protocol. */
export async function registeredEndpoints(tree: NodeTree, protocol: string): Promise<string[]> {
  const ids = (await tree.list(BROKERS)) ?? [];
  const nodes = await Promise.all(ids.map((id) => tree.read(`${BROKERS}/${id}`)));
  const endpoints = nodes.flatMap((node) => {
    if (!node) return [];
    const { endpoints: all, listener_security_protocol_map: protocols } = registration.parse(
      JSON.parse(node.toString()),
    );
    return all.filter((endpoint) => {
      const listener = endpoint.split("://")[0]!;
      return (protocols[listener] ?? listener) === protocol;
    });
  });
  if (endpoints.length === 0)
    throw new Error(`no broker with a ${protocol} listener is registered under ${BROKERS}`);
  return endpoints;
}
