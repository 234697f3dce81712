// `npm install GIT_URL` runs this in its own clone. It builds apps/all into `bundle`, which is what gets installed.

import { execFileSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { PNPM, ROOT } from "./workspace.js";

function pnpm(...args) {
  const [program, ...prefix] = PNPM;
  execFileSync(program, [...prefix, ...args], {
    cwd: ROOT,
    stdio: ["ignore", process.stderr, process.stderr],
    // pnpm reads the settings that npm passes down, and would take `--global` for its own.
    env: { ...process.env, npm_config_user_agent: undefined, npm_config_global: undefined },
  });
}

// pnpm runs `prepare` too, and npm runs it more than once.
if (process.env.npm_config_user_agent?.startsWith("npm/") && !existsSync(join(ROOT, "bundle"))) {
  rmSync(join(ROOT, "node_modules"), { recursive: true, force: true });
  pnpm("install", "--frozen-lockfile");
  pnpm("run", "build", "--filter=@millrace/all...");
  // npm packs neither symbolic nor hard links.
  pnpm(
    "--filter=@millrace/all",
    "deploy",
    "--prod",
    "--config.inject-workspace-packages=true",
    "--config.node-linker=hoisted",
    "--config.package-import-method=copy",
    "bundle",
  );
}
