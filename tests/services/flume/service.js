// Apache Flume, from its published jars.

import { join, resolve } from "node:path";
import { fetchJars, withJars } from "../fetch.js";

const FLUME_HOME = fetchJars(join(import.meta.dirname, "pom.xml"));

export const withFlumeJars = (...args) => withJars(FLUME_HOME, ...args);

/** Arguments for `java` that run agent `a` of a config. */
export const flumeAgent = (config) =>
  withFlumeJars("org.apache.flume.node.Application", "--no-reload-conf", "-n", "a", "-f", config);

export function playground(config) {
  console.error(`FLUME_HOME=${FLUME_HOME}`);
  if (config) return ["java", flumeAgent(resolve(process.env.INIT_CWD ?? ".", config))];
  console.error("Flume will log what it gets on 127.0.0.1: Avro on 4141, Thrift on 4142, HTTP on 4143.");
  return ["java", flumeAgent(join(import.meta.dirname, "playground.conf"))];
}
