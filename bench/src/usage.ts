import { readdirSync, readFileSync } from "node:fs";

/** Linux reports CPU time to programs in hundredths of a second, whatever the kernel's own tick. */
const TICKS_PER_SECOND = 100;

export interface Usage {
  cpuSeconds: number;
  rssMiB: number;
  peakRssMiB: number;
}

/** What these processes and their descendants have used since they started. */
export function readUsage(pids: number[]): Usage {
  const processes = readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map((name) => {
      const stat = readProc(name, "stat");
      // The fields after the program's name, which may itself hold blanks.
      const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
      // User and system time: its own, then that of the children it has waited for.
      const ticks = fields.slice(11, 15).reduce((sum, field) => sum + Number(field), 0);
      return { pid: Number(name), parent: Number(fields[1]), ticks };
    });

  const usage = { cpuSeconds: 0, rssMiB: 0, peakRssMiB: 0 };
  const family = processes.filter(({ pid }) => pids.includes(pid));
  for (const { pid, ticks } of family) {
    family.push(...processes.filter(({ parent }) => parent === pid));
    const status = readProc(String(pid), "status");
    usage.cpuSeconds += ticks / TICKS_PER_SECOND;
    usage.rssMiB += Number(/VmRSS:\s*(\d+)/.exec(status)?.[1] ?? 0) / 1024;
    usage.peakRssMiB += Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? 0) / 1024;
  }
  return usage;
}

/** Empty for a process that has ended since it was listed. */
function readProc(pid: string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "latin1");
  } catch {
    return "";
  }
}
