import { Batch, Column, field, RegexGuard, type JavaRegex, type z } from "@millrace/core";
import { markPieces, PARTIAL_HEADER, type Lines } from "./split-lines.ts";

const LF = 0x0a;
const WARNING_PAUSE_MS = 60_000;

/** How lines are gathered into records. */
export interface Multiline {
  /** For each line, 1 if it belongs to the record before it. */
  findContinuations(lines: Column): Uint8Array;
  readonly flushTimeoutMs: number;
  readonly maxLines: number;
  readonly maxBytes: number;
}

/** The `multiline.*` keys. Spread them into a source's schema. */
export function multilineFields() {
  return {
    "multiline.firstLine": field
      .regex()
      .optional()
      .describe("A line in which this is found starts a record. Other lines join the record before them."),
    "multiline.continuation": field
      .regex()
      .optional()
      .describe(
        "A line in which this is found joins the record before it, even if `firstLine` is found too.",
      ),
    "multiline.flushTimeout": field
      .integer({ min: 1, max: 2 ** 31 - 1 })
      .default(1000)
      .describe("Milliseconds without input after which the last record is taken to be complete."),
    "multiline.maxLines": field
      .integer({ min: 1 })
      .default(10_000)
      .describe("A record with more lines is sent in pieces, each marked `partial`."),
    "multiline.maxBytes": field
      .integer({ min: 1, max: 256 * 1024 * 1024 })
      .default(8 * 1024 * 1024)
      .describe("A larger record is sent in pieces of whole lines, each marked `partial`."),
  };
}

export type MultilineConfig = z.output<z.ZodObject<ReturnType<typeof multilineFields>>>;

/** Undefined if the config sets neither regex. `warn` hears of a regex that had to be stopped. */
export function multilineOf(config: MultilineConfig, warn: (message: string) => void): Multiline | undefined {
  const { "multiline.firstLine": firstLine, "multiline.continuation": continuation } = config;
  if (!firstLine && !continuation) return undefined;
  return {
    findContinuations: continuationFinder(firstLine, continuation, warn),
    flushTimeoutMs: config["multiline.flushTimeout"],
    maxLines: config["multiline.maxLines"],
    maxBytes: config["multiline.maxBytes"],
  };
}

function continuationFinder(
  firstLine: JavaRegex | undefined,
  continuation: JavaRegex | undefined,
  warn: (message: string) => void,
): Multiline["findContinuations"] {
  const markers = [
    ...(firstLine ? [markerOf(firstLine, false, warn)] : []),
    ...(continuation ? [markerOf(continuation, true, warn)] : []),
  ];
  return (lines) => {
    const flags = new Uint8Array(lines.length);
    for (const mark of markers) mark(lines, flags);
    return flags;
  };
}

/** Flags the lines for which the search gives `wanted`. One on which the regex runs away is left as it is. */
function markerOf(regex: JavaRegex, wanted: boolean, warn: (message: string) => void) {
  const guard = new RegexGuard(regex);
  let warnAt = 0;
  return (lines: Column, flags: Uint8Array): void => {
    const givenUp = guard.forEach(lines, (row) => {
      if (regex.test(lines.text(row)!) === wanted) flags[row] = 1;
    });
    givenUp.report(() => {
      if (performance.now() < warnAt) return;
      warnAt = performance.now() + WARNING_PAUSE_MS;
      warn(
        `the multiline regex ${regex.pattern} takes too long on some lines, so they start records of their own`,
      );
    });
  };
}

/**
 * Gathers lines into records. Unless `isClosed`, the last record stays unconsumed, since it may go on.
 * A record that lacks its first line, or was cut at a limit, is marked as a piece.
 */
export function joinLines({ batch, nexts }: Lines, multiline: Multiline, isClosed: boolean): Lines {
  const { bodies, length } = batch;
  const continuations = multiline.findContinuations(bodies);
  const linePieces = batch.headers.has(PARTIAL_HEADER) ? batch.column(PARTIAL_HEADER) : undefined;
  const followsFeed = (row: number) => row === 0 || bodies.data[bodies.starts[row]! - 1] === LF;
  const lastRows: number[] = [];
  const pieces: number[] = [];
  for (let first = 0, row = 0, isPiece = false; row < length; row++) {
    const next = row + 1;
    isPiece ||= (row === first && continuations[row] === 1) || (linePieces?.has(row) ?? false);
    if (next === length && !isClosed) break;
    if (next < length && continuations[next] === 1 && followsFeed(next)) {
      const bytes = nexts[next]! - (nexts[first - 1] ?? 0);
      if (next - first < multiline.maxLines && bytes <= multiline.maxBytes) continue;
      isPiece = true;
    }
    if (isPiece) pieces.push(lastRows.length);
    lastRows.push(row);
    first = next;
    isPiece = false;
  }
  const recordNexts = new Uint32Array(lastRows.map((row) => nexts[row]!));
  return {
    batch: markPieces(new Batch(joinBodies(bodies, lastRows)), pieces),
    nexts: recordNexts,
    consumed: recordNexts.at(-1) ?? 0,
  };
}

/** Within a record, one line feed stands between lines. Only input with carriage returns is copied for that. */
function joinBodies(lines: Column, lastRows: readonly number[]): Column {
  const { data, starts, ends } = hasWideGaps(lines) ? withoutCarriageReturns(lines) : lines;
  return new Column(
    data,
    new Uint32Array(lastRows.map((_, record) => starts[record === 0 ? 0 : lastRows[record - 1]! + 1]!)),
    new Uint32Array(lastRows.map((row) => ends[row]!)),
  );
}

function hasWideGaps({ starts, ends }: Column): boolean {
  for (let row = 1; row < starts.length; row++) if (starts[row]! - ends[row - 1]! > 1) return true;
  return false;
}

function withoutCarriageReturns(lines: Column): Column {
  const data = Buffer.allocUnsafe(lines.bytes + lines.length);
  const [starts, ends] = [new Uint32Array(lines.length), new Uint32Array(lines.length)];
  for (let row = 0, at = 0; row < lines.length; row++) {
    starts[row] = at;
    ends[row] = at = lines.copy(row, data, at);
    data[at++] = LF;
  }
  return new Column(data, starts, ends);
}
