import { readFileSync } from "node:fs";

/** In MiB: `VmRSS` is a process's resident memory now, and `VmHWM` the most that it has been. */
export function resident(pid, field = "VmRSS") {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  return Math.round(Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)[1]) / 1024);
}
