import { defineConfigProvider, defineNodeTree, definePlugin } from "@millrace/core";
import { connectionConfig, providerConfig } from "./config.ts";
import { Ensemble } from "./ensemble.ts";
import { ZooKeeperProvider } from "./provider.ts";

const provider = defineConfigProvider({
  type: "zookeeper",
  config: providerConfig,
  create: (config, { log }) => new ZooKeeperProvider(config, log),
});

const tree = defineNodeTree({
  type: "zookeeper",
  config: connectionConfig,
  create: (config) => new Ensemble(config),
});

export default definePlugin({ components: [provider, tree] });
