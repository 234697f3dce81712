import { GREATER_THAN, isDigit, LESS_THAN, LF } from "./bytes.ts";
import { WHOLE, type Frames } from "./frames.ts";

/**
 * Adds the messages of a datagram, which lies at `offset` in its batch. A line that starts with a priority
 * starts a message. Any other line, such as one of a stack trace, belongs to the message before it.
 */
export function frameDatagram(data: Buffer, offset: number, frames: Frames): void {
  for (let start = 0; start < data.length;) {
    if (data[start] === LF) {
      start++;
      continue;
    }
    let feed = data.indexOf(LF, start);
    while (feed >= 0 && !isPriorityAt(data, feed + 1)) feed = data.indexOf(LF, feed + 1);
    const next = feed < 0 ? data.length : feed;
    let end = next;
    while (data[end - 1] === LF) end--;
    frames.add(offset + start, offset + end, WHOLE);
    start = next;
  }
}

function isPriorityAt(data: Buffer, start: number): boolean {
  if (start + 3 > data.length || data[start] !== LESS_THAN) return false;
  let at = start + 1;
  while (at < start + 4 && isDigit(data[at] ?? 0)) at++;
  return at > start + 1 && data[at] === GREATER_THAN;
}
