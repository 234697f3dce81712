// Runs the service tests. `--full` adds the slow ones; other arguments go to Vitest.

import { spawnSync } from "node:child_process";
import { join } from "node:path";

const args = process.argv.slice(2).flatMap((arg) => (arg === "--full" ? ["--mode", "full"] : [arg]));
const config = join(import.meta.dirname, "vitest.config.ts");
const { status, error } = spawnSync("vitest", ["run", "--config", config, ...args], { stdio: "inherit" });
if (error) throw error;
process.exitCode = status ?? 1;
