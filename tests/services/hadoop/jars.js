import { delimiter, join } from "node:path";
import { fetchJars, withJars } from "../fetch.js";

const HADOOP_HOME = fetchJars(join(import.meta.dirname, "pom.xml"));

/** Arguments for `java` that run a class or a source file with Hadoop's jars. */
export const withHadoopJars = (...args) => withJars(HADOOP_HOME, ...args);

/** The same, reading the XML files of a cluster. `options` are for the JVM. */
export const withHadoopConf = (confDir, options, ...args) =>
  withHadoopJars(...options, "-cp", [confDir, join(HADOOP_HOME, "lib", "*")].join(delimiter), ...args);
