import { readAt } from "./fingerprint.ts";
import type { TailedFile } from "./tailed-file.ts";

const SEARCH_BYTES = 64 * 1024;

/** Where to begin a file. Its end means after its last whole line, and a position past its end means its start. */
export function startPosition(descriptor: number, size: number, wanted: TailedFile["startAt"]): number {
  if (wanted !== "end") return wanted !== undefined && wanted <= size ? wanted : 0;
  const from = Math.max(0, size - SEARCH_BYTES);
  const feed = readAt(descriptor, from, size - from).lastIndexOf(0x0a);
  return feed < 0 && from > 0 ? size : from + feed + 1;
}
