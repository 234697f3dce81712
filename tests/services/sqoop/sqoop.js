// Apache Sqoop 1.4.7 from its published jar, in Hadoop's local mode.

import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fetchJars } from "../fetch.js";

const HOME = fetchJars(join(import.meta.dirname, "pom.xml"));

/** Arguments for `java` that run a class with Sqoop's jars, and the classes that it generated in `scratch`. */
export function withSqoopJars(scratch, ...args) {
  mkdirSync(scratch, { recursive: true });
  writeFileSync(join(scratch, "core-site.xml"), "<configuration/>");
  const classPath = [scratch, join(HOME, "lib", "*")].join(delimiter);
  return ["-Duser.timezone=UTC", "-Dfile.encoding=UTF-8", "-cp", classPath, ...args];
}

/** Arguments for `java` that run `sqoop import`, with all of its mappers at once. */
export const sqoopImport = (scratch, flags) =>
  withSqoopJars(
    scratch,
    "org.apache.sqoop.Sqoop",
    "import",
    `-Dhadoop.tmp.dir=${scratch}`,
    `-Dmapreduce.jobtracker.staging.root.dir=${scratch}`,
    // Without this, Sqoop on Hadoop 3 makes one part.
    "-Dmapreduce.jobtracker.address=local",
    "-Dmapreduce.local.map.tasks.maximum=64",
    "-Dmapreduce.client.completion.pollinterval=50",
    "--hadoop-mapred-home",
    HOME,
    "--bindir",
    scratch,
    "--outdir",
    scratch,
    "--skip-dist-cache",
    ...flags,
  );
