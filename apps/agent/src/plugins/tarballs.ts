import { existsSync, readdirSync } from "node:fs";
import { resolve } from "node:path";

/** The newest tarball of a package in a folder, by the name that `npm pack` gives it. */
export function tarballOf(name: string, folder: string): string {
  if (!existsSync(folder))
    throw new Error(`the folder of tarballs ${folder} does not exist; give another with --from DIR`);
  const prefix = `${name.replace("@", "").replace("/", "-")}-`;
  const newest = readdirSync(folder)
    .filter((file) => file.startsWith(prefix) && /^\d.*\.tgz$/.test(file.slice(prefix.length)))
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
    .at(-1);
  if (!newest) throw new Error(`${folder} holds no tarball of ${name} (${prefix}VERSION.tgz)`);
  return resolve(folder, newest);
}
