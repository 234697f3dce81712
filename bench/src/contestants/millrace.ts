import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Contestant } from "./contestant.ts";
import { untunedConfig } from "./flume.ts";

const entry = fileURLToPath(new URL("../../../apps/agent/bin/millrace.js", import.meta.url));

export const millrace: Contestant = {
  id: "millrace",
  language: "flume",
  installHint: `${entry} is missing`,
  version: () => (existsSync(entry) ? `on Node ${process.versions.node}` : undefined),
  config: untunedConfig,
  command(configFile, { stateDir }) {
    const options = ["-n", "a", "-f", configFile, "--state-dir", join(stateDir, "state")];
    return [process.execPath, entry, "agent", ...options];
  },
};
