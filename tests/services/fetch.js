// Gets the programs that services are made of, once, into a cache under node_modules.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";

const CACHE = join(import.meta.dirname, "../../node_modules/.cache/services");
const COPY_JARS = "org.apache.maven.plugins:maven-dependency-plugin:2.8:copy-dependencies";

/**
 * The folder that `fill` filled, whole or not at all. It is named after `recipe`, so a change to that fetches anew.
 * Several processes may ask at once.
 */
export function fetched(name, recipe, fill) {
  const home = join(CACHE, `${name}-${createHash("sha256").update(recipe).digest("hex").slice(0, 12)}`);
  if (existsSync(home)) return home;
  console.error(`Fetching ${name}`);
  mkdirSync(CACHE, { recursive: true });
  const partial = mkdtempSync(`${home}-`);
  try {
    fill(partial);
    renameSync(partial, home);
  } catch (cause) {
    rmSync(partial, { recursive: true, force: true });
    if (!existsSync(home)) throw new Error(`${name} could not be fetched: ${cause.message}`, { cause });
  }
  return home;
}

/** A folder whose `lib` holds the jars that a pom.xml depends on. Needs a JDK and Maven. */
export const fetchJars = (pom) =>
  fetched(basename(dirname(pom)), readFileSync(pom), (home) => {
    const options = ["-DincludeScope=runtime", `-DoutputDirectory=${join(home, "lib")}`];
    execFileSync("mvn", ["--batch-mode", "--quiet", "--file", pom, COPY_JARS, ...options], {
      stdio: "inherit",
    });
  });

/** Arguments for `java` that run a class or source file with the jars of `home`. They favour a quick start. */
export const withJars = (home, ...args) => [
  "-Xmx512m",
  "-XX:TieredStopAtLevel=1",
  "-XX:+UseSerialGC",
  "-Dfile.encoding=UTF-8",
  "-cp",
  join(home, "lib", "*"),
  ...args,
];
