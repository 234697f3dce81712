// Where a component finds its first broker.

import { describeError, field, type Context, type NodeTree, type z } from "@millrace/core";
import type { Address } from "../client/calls.ts";
import { registeredEndpoints } from "./zookeeper.ts";

const SERVERS = "kafka.bootstrap.servers";
const WHAT_TO_WRITE = `list the brokers in ${SERVERS}, such as broker1:9092,broker2:9092`;

export function parseAddresses(text: string): Address[] {
  const addresses = text.split(/[\s,]+/).filter(Boolean);
  if (addresses.length === 0) throw new Error("must list at least one host:port");
  return addresses.map((address) => {
    const [, bracketed, plain, port] =
      /^(?:[\w-]+:\/\/)?(?:\[([^\]]+)\]|([\w.-]+)):(\d{1,5})$/.exec(address) ?? [];
    if (port === undefined || Number(port) > 65_535)
      throw new Error(`${address} is not of the form host:port`);
    return { host: (bracketed ?? plain)!, port: Number(port) };
  });
}

export function brokerFields() {
  return {
    [SERVERS]: field
      .parsed({ syntax: "word", shape: "host:port, …", aliases: ["brokerList"] }, parseAddresses)
      .optional()
      .describe("Some of the cluster's brokers."),
    zookeeperConnect: field
      .word()
      .optional()
      .describe(
        "Without those: the ZooKeeper in which the brokers register. It needs the `zookeeper` plugin.",
      ),
  };
}

export type BrokerConfig = z.output<z.ZodObject<ReturnType<typeof brokerFields>>>;

export function brokerErrors(config: BrokerConfig): Record<string, string | false> {
  return { [SERVERS]: !config[SERVERS] && !config.zookeeperConnect && `is required; ${WHAT_TO_WRITE}` };
}

export function brokerAdvice(config: BrokerConfig): Record<string, string | false> {
  return {
    zookeeperConnect:
      !config[SERVERS] &&
      `finding brokers there needs the zookeeper plugin, and a Kafka before 4.0; otherwise ${WHAT_TO_WRITE}`,
  };
}

export async function findBrokers(
  config: BrokerConfig,
  protocol: string,
  context: Context,
): Promise<readonly Address[]> {
  const listed = config[SERVERS];
  if (listed) return listed;
  let tree: NodeTree | undefined;
  try {
    tree = await context.resolve("node_tree", "zookeeper", { servers: config.zookeeperConnect! });
    return parseAddresses((await registeredEndpoints(tree, protocol)).join());
  } catch (error) {
    throw new Error(
      `cannot find brokers through zookeeperConnect (${describeError(error)}); instead, ${WHAT_TO_WRITE}`,
    );
  } finally {
    await tree?.close();
  }
}
