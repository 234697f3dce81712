import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fetched } from "../fetch.js";

/** Debian's package is unpacked and not installed, since that would start a server. */
const home = fetched("promtool", "prometheus", (folder) => {
  execFileSync("apt-get", ["download", "-qq", "prometheus"], { cwd: folder, stdio: "pipe" });
  execFileSync("dpkg-deb", ["--extract", readdirSync(folder)[0], "."], { cwd: folder });
});

export const PROMTOOL = join(home, "usr/bin/promtool");
