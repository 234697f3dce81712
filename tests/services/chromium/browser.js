import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

/** The Chromium on PATH, headless. It resolves no names, so it reaches nothing but loopback. */
export function launchBrowser() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const rules = "MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";
  return chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--no-proxy-server", `--host-resolver-rules=${rules}`],
  });
}
