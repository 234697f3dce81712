import { readSync } from "node:fs";
import type { Socket } from "node:net";

/**
 * Reads what waits in a socket or pipe into `target` from `at`, through its descriptor, and returns where that ends. It
 * gives up once it has found nothing `attempts` times in a row. An end or an error is left for the socket to report.
 */
export function readWaiting(socket: Socket, fd: number, target: Buffer, at: number, attempts = 1): number {
  for (let left = attempts; left > 0 && at < target.length && !socket.destroyed;) {
    try {
      const bytes = readSync(fd, target, at, target.length - at, null);
      if (bytes === 0) break;
      at += bytes;
      left = attempts;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EAGAIN") left--;
      else socket.destroy(error as Error);
    }
  }
  return at;
}
