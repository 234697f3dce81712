// Packs each public package, as it would be published, into the folder that is given or into ./tarballs.

import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { packagesIn, PNPM, ROOT } from "./workspace.js";

const destination = resolve(process.argv[2] ?? "tarballs");
const names = packagesIn("apps", "packages", "plugins")
  .filter(({ manifest }) => !manifest.private)
  .map(({ manifest }) => manifest.name);

const [program, ...args] = PNPM;
execFileSync(
  program,
  [...args, ...names.map((name) => `--filter=${name}`), "pack", "--pack-destination", destination],
  {
    cwd: ROOT,
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
  },
);
console.log(`${names.length} tarballs are in ${destination}`);
