import { EDGE_BYTES, readAt, type Charset } from "@millrace/lines";
import type { TailedFile } from "./tailed-file.ts";

const SEARCH_BYTES = 64 * 1024;

/** Where to begin a file. Its end means after its last whole line, and a position past its end means its start. */
export function startPosition(
  descriptor: number,
  size: number,
  wanted: TailedFile["startAt"],
  charset: Charset,
): number {
  if (wanted !== "end") return wanted !== undefined && wanted <= size ? wanted : 0;
  const { lineFeed } = charset.encodingOf(readAt(descriptor, 0, EDGE_BYTES));
  const end = size - (size % lineFeed.length);
  const from = Math.max(0, end - SEARCH_BYTES);
  const data = readAt(descriptor, from, end - from);
  let feed = data.lastIndexOf(lineFeed);
  while (feed > 0 && feed % lineFeed.length !== 0) feed = data.lastIndexOf(lineFeed, feed - 1);
  if (feed >= 0) return from + feed + lineFeed.length;
  return from > 0 ? end : 0;
}
