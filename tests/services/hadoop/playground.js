// Runs HDFS until it is told to stop.

import { startHadoop } from "./service.js";

const cluster = await startHadoop({ settings: { "dfs.permissions.enabled": false } });
console.error(`HDFS is ${cluster.uri}, with WebHDFS at ${cluster.urls[0]}. For an agent:`);
console.log(`export HADOOP_CONF_DIR=${cluster.confDir}`);
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => void cluster.stop());
