import { COLON, GREATER_THAN, HYPHEN, isDigit, LESS_THAN, SPACE, ZERO } from "./bytes.ts";
import type { Stamp } from "./stamp.ts";

/** How far a message could be read. Each includes the ones before. */
export const NOTHING = 0;
export const PRIORITY = 1;
export const STAMP = 2;
export const EVERYTHING = 3;

const IS_IN_HOST = Uint8Array.from(
  { length: 256 },
  (_, byte) => +/[\w.@:%/-]/.test(String.fromCharCode(byte)),
);

/** Where the parts of one message lie. One instance serves every message in turn; a missing part is empty. */
export class Message {
  level = NOTHING;
  priority = 0;
  /** Milliseconds since 1970, or NaN. */
  time = NaN;
  priorityStart = 0;
  priorityEnd = 0;
  versionStart = 0;
  versionEnd = 0;
  stampStart = 0;
  stampEnd = 0;
  hostStart = 0;
  hostEnd = 0;
  bodyStart = 0;
  bodyEnd = 0;

  clear(): void {
    this.level = NOTHING;
    this.time = NaN;
    this.priority = this.priorityStart = this.priorityEnd = this.versionStart = this.versionEnd = 0;
    this.stampStart = this.stampEnd = this.hostStart = this.hostEnd = this.bodyStart = this.bodyEnd = 0;
  }

  /** Reads `<PRIORITY>`, and says whether it was there. */
  readPriority(data: Buffer, start: number, end: number): boolean {
    if (data[start] !== LESS_THAN) return false;
    let priority = 0;
    let at = start + 1;
    for (; at < end && at < start + 4 && isDigit(data[at]!); at++)
      priority = 10 * priority + data[at]! - ZERO;
    if (at === start + 1 || at === end || data[at] !== GREATER_THAN) return false;
    this.level = PRIORITY;
    this.priority = priority;
    this.priorityStart = start + 1;
    this.priorityEnd = at;
    return true;
  }

  /** Reads what follows the priority in RFC 3164 and RFC 5424 alike: `[VERSION ]STAMP HOST BODY`. */
  readStandard(data: Buffer, end: number, stamp: Stamp, isStrict: boolean): void {
    let at = this.priorityEnd + 1;
    if (at + 2 >= end) return;
    const versionStart = at;
    const hasVersion = data[at + 1] === SPACE && (isStrict ? data[at] === ZERO + 1 : isDigit(data[at]!));
    if (hasVersion) at += 2;
    else if (!isStrict && data[at] === SPACE) at++;

    const stampEnd = stamp.read(data, at, end);
    if (stampEnd < 0 || stampEnd === end || data[stampEnd] !== SPACE || (isStrict && stamp.isZoneless))
      return;
    this.time = stamp.time;

    const hostStart = stampEnd + 1;
    let hostEnd = hostStart;
    while (hostEnd < end && IS_IN_HOST[data[hostEnd]!] === 1) hostEnd++;
    // Without a version the host may be left out, and then a tag such as `cron[7]:` or `kernel:` stands here.
    const isHost = hasVersion || (hostEnd < end && data[hostEnd] === SPACE && data[hostEnd - 1] !== COLON);
    while (hostEnd < end && data[hostEnd] !== SPACE) hostEnd++;
    if (hostEnd === end) return;
    this.level = STAMP;
    if (!isHost || hostEnd === hostStart) return;

    this.level = EVERYTHING;
    this.versionStart = versionStart;
    this.versionEnd = hasVersion ? versionStart + 1 : versionStart;
    this.stampStart = at;
    this.stampEnd = stampEnd;
    this.hostStart = hostStart;
    this.hostEnd = hostEnd;
    this.bodyStart = hostEnd + 1;
    this.bodyEnd = end;
  }

  hasNilHost(data: Buffer): boolean {
    return this.hostEnd === this.hostStart + 1 && data[this.hostStart] === HYPHEN;
  }
}
