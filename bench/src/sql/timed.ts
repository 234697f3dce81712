import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { readUsage } from "../usage.ts";

const POLL_MS = 200;

export interface Timing {
  readonly seconds: number;
  /** Of the program alone, without the database. */
  readonly cpuSeconds: number;
  readonly peakRssMiB: number;
  readonly output: string;
}

/** Runs a program to its end, and throws if it fails. */
export async function timed(command: string, args: string[], env: NodeJS.ProcessEnv = {}): Promise<Timing> {
  const [started, cpuBefore] = [performance.now(), childrenCpuSeconds()];
  const { PATH, HOME } = process.env;
  const child = spawn(command, args, { env: { PATH, HOME, ...env }, stdio: ["ignore", "pipe", "pipe"] });
  let peakRssMiB = 0;
  const poll = setInterval(
    () => (peakRssMiB = Math.max(peakRssMiB, readUsage([child.pid!]).peakRssMiB)),
    POLL_MS,
  );
  const [[code], ...texts] = await Promise.all([
    once(child, "exit"),
    text(child.stdout),
    text(child.stderr),
  ]).finally(() => clearInterval(poll));
  const output = texts.join("");
  if (code !== 0) throw new Error(`${command} failed:\n${output.slice(-2000)}`);
  const seconds = (performance.now() - started) / 1000;
  return { seconds, cpuSeconds: childrenCpuSeconds() - cpuBefore, peakRssMiB, output };
}

/** That of the children which have ended. */
function childrenCpuSeconds(): number {
  const fields = readFileSync("/proc/self/stat", "latin1").replace(/.*\) /s, "").split(" ");
  return (Number(fields[13]) + Number(fields[14])) / 100;
}
