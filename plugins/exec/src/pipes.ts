import { execFile } from "node:child_process";
import { constants, openSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { PipeStream } from "@millrace/lines";

export interface Pipe {
  readonly reader: PipeStream;
  /** A file descriptor to hand to the child, and then close. */
  readonly writer: number;
}

/**
 * Real pipes for a command's output. Those that Node makes are socket pairs, on which Linux fails a script's
 * `echo > /dev/stderr`. They have names under `parent` only until they are open.
 */
export async function openPipes(parent: string): Promise<{ stdout: Pipe; stderr: Pipe }> {
  const directory = join(parent, "pipes");
  const [stdout, stderr] = [join(directory, "stdout"), join(directory, "stderr")];
  const remove = () => rm(directory, { recursive: true, force: true });
  await remove();
  await mkdir(directory, { recursive: true, mode: 0o700 });
  try {
    await promisify(execFile)("mkfifo", [stdout, stderr]);
    return { stdout: open(stdout), stderr: open(stderr) };
  } finally {
    await remove();
  }
}

function open(path: string): Pipe {
  // In this order neither call waits for the other end.
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const writer = openSync(path, constants.O_WRONLY);
  return { reader: new PipeStream(fd), writer };
}
