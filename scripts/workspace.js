import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const ROOT = join(import.meta.dirname, "..");

/** The packages in these top-level folders, each as its folder from the root and its manifest. */
export function packagesIn(...parents) {
  return parents
    .flatMap((parent) =>
      readdirSync(join(ROOT, parent))
        .sort()
        .map((name) => `${parent}/${name}`),
    )
    .filter((folder) => existsSync(join(ROOT, folder, "package.json")))
    .map((folder) => ({
      folder,
      manifest: JSON.parse(readFileSync(join(ROOT, folder, "package.json"), "utf8")),
    }));
}

/** The command line that runs the pinned pnpm where only npm is installed. */
export const PNPM = [
  "npx",
  "-y",
  JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).packageManager,
];
