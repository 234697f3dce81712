// Packs every package and publishes it to a registry that lives as long as the tests.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "@millrace/testkit";
import { cleanEnv, ROOT, run } from "./run.ts";

/** Only these come from our registry. All else comes from the one that npm is configured with. */
const SCOPES = ["@millrace", "@acme"];
const PUBLISHERS = 3;

export default async function setUp({ provide }) {
  const directory = mkdtempSync(join(tmpdir(), "millrace-packaging-"));
  const address = `127.0.0.1:${await freePort()}`;
  const registry = startRegistry(directory, address);
  const tearDown = async () => {
    if (registry.kill()) await once(registry, "exit");
    rmSync(directory, { recursive: true, force: true });
  };
  try {
    const env = npmSettings(directory, address);
    const tarballs = join(directory, "tarballs");
    await run("node", ["scripts/pack.js", tarballs], { cwd: ROOT, env });
    while (!(await fetch(`http://${address}/-/ping`).catch(() => undefined))?.ok) {
      if (registry.exitCode !== null) throw new Error("the registry did not start");
      await sleep(100);
    }
    const waiting = readdirSync(tarballs).map((name) => join(tarballs, name));
    const publishAll = async () => {
      while (waiting.length > 0) await run("npm", ["publish", waiting.pop()], { cwd: directory, env });
    };
    await Promise.all(Array.from({ length: PUBLISHERS }, publishAll));
    provide("published", { tarballs, env, registry: `http://${address}/` });
  } catch (error) {
    await tearDown();
    throw error;
  }
  return tearDown;
}

function startRegistry(directory, address) {
  const config = {
    storage: join(directory, "storage"),
    web: { enable: false },
    packages: { "**": { access: "$all", publish: "$all" } },
    log: { type: "stdout", level: "error" },
  };
  const path = join(directory, "registry.yaml");
  writeFileSync(path, JSON.stringify(config));
  const program = join(import.meta.dirname, "node_modules/verdaccio/bin/verdaccio");
  return spawn(process.execPath, [program, "--config", path, "--listen", address], { stdio: "inherit" });
}

/** These stand in for the user's own npm settings, so no real login is at hand when the tests publish. */
function npmSettings(directory, address) {
  const configured = (key) =>
    execFileSync("npm", ["config", "get", key], { cwd: directory, env: cleanEnv(), encoding: "utf8" }).trim();
  const lines = [
    `registry=${configured("registry")}`,
    ...SCOPES.map((scope) => `${scope}:registry=http://${address}/`),
    `//${address}/:_authToken=none`,
    "audit=false",
    "fund=false",
    "update-notifier=false",
    "prefer-offline=true",
  ];
  writeFileSync(join(directory, "npmrc"), lines.join("\n"));
  return {
    npm_config_userconfig: join(directory, "npmrc"),
    npm_config_globalconfig: configured("globalconfig"),
  };
}
