// Runs HDFS behind Knox until it is told to stop.

import { startHadoop } from "../hadoop/service.js";
import { CERTIFICATE, startKnox } from "./service.js";

const cluster = await startHadoop({ settings: { "dfs.permissions.enabled": false } });
const knox = await startKnox(cluster.urls[0], { user: "guest", password: "guest-secret" });
console.error(`Knox is at ${knox.url}, for the user guest with the password guest-secret.`);
console.error(`Its certificate is ${CERTIFICATE}.`);
for (const signal of ["SIGINT", "SIGTERM"])
  process.on(signal, () => void Promise.all([knox.stop(), cluster.stop()]));
