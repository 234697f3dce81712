// Fetches Apache Flume's published jars, and says how to run them.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";

const POM = join(import.meta.dirname, "pom.xml");
const COPY_JARS = "org.apache.maven.plugins:maven-dependency-plugin:2.8:copy-dependencies";
const digest = createHash("sha256").update(readFileSync(POM)).digest("hex").slice(0, 12);

/** Named after the list of jars, so a change to that list fetches anew. */
export const FLUME_HOME = join(
  import.meta.dirname,
  "../../../node_modules/.cache/services",
  `flume-${digest}`,
);

export function fetchFlume() {
  if (existsSync(FLUME_HOME)) return;
  console.error("Fetching Flume with Maven");
  mkdirSync(dirname(FLUME_HOME), { recursive: true });
  const partial = mkdtempSync(`${FLUME_HOME}-`);
  try {
    const options = ["-DincludeScope=runtime", `-DoutputDirectory=${join(partial, "lib")}`];
    execFileSync("mvn", ["--batch-mode", "--quiet", "--file", POM, COPY_JARS, ...options], {
      stdio: "inherit",
    });
    renameSync(partial, FLUME_HOME);
  } catch (cause) {
    rmSync(partial, { recursive: true, force: true });
    throw new Error(`Flume could not be fetched, which needs a JDK and Maven: ${cause.message}`, { cause });
  }
}

/** Arguments for `java` that run a class or source file with Flume's jars. They favour a quick start. */
export const withFlumeJars = (...args) => [
  "-Xmx512m",
  "-XX:TieredStopAtLevel=1",
  "-XX:+UseSerialGC",
  "-Dfile.encoding=UTF-8",
  "-cp",
  join(FLUME_HOME, "lib", "*"),
  ...args,
];

/** Arguments for `java` that run agent `a` of a config. */
export const flumeAgent = (config) =>
  withFlumeJars("org.apache.flume.node.Application", "--no-reload-conf", "-n", "a", "-f", config);
