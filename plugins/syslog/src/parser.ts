import { isUtf8 } from "node:buffer";
import type { JavaZone, SourceContext } from "@millrace/core";
import type { KeptFields } from "./bodies.ts";
import { isSame } from "./bytes.ts";
import { Calendar } from "./calendar.ts";
import type { CustomFormat } from "./custom-format.ts";
import type { Dialect } from "./dialect.ts";
import { EventBuilder } from "./event-builder.ts";
import { CUT, Frames, REST, WHOLE } from "./frames.ts";
import { EVERYTHING, Message } from "./message.ts";
import { senderHeaders, type Run, type Sender } from "./senders.ts";
import { Stamp } from "./stamp.ts";

export interface ParserSettings {
  readonly dialect: Dialect;
  readonly keepFields: KeptFields;
  readonly zone: JavaZone;
  readonly format?: CustomFormat | undefined;
}

interface CheckedRun extends Run {
  /** A message that is not UTF-8 is invalid. */
  readonly needsUtf8: boolean;
}

/**
 * Turns messages into batches, with no string or object for each. Add one sender's messages to `frames` and
 * call `endRun`; do so for any number of senders; then `emit` the buffer that they all lie in, and give it up.
 */
export class Parser {
  readonly frames = new Frames();
  readonly #settings: ParserSettings;
  readonly #context: Pick<SourceContext, "emit" | "count">;
  readonly #calendar: Calendar;
  readonly #stamp: Stamp;
  readonly #message = new Message();
  #runs: CheckedRun[] = [];

  constructor(settings: ParserSettings, context: Pick<SourceContext, "emit" | "count">) {
    this.#settings = settings;
    this.#context = context;
    this.#calendar = new Calendar(settings.zone);
    this.#stamp = new Stamp(this.#calendar);
  }

  endRun(sender: Sender, needsUtf8 = false): void {
    const end = this.frames.length;
    if (end > (this.#runs.at(-1)?.end ?? 0)) this.#runs.push({ sender, end, needsUtf8 });
  }

  emit(data: Buffer): void {
    const { dialect, keepFields } = this.#settings;
    const { emit, count } = this.#context;
    const runs = this.#runs;
    if (runs.length === 0) return;
    this.#calendar.setClock(Date.now());
    this.#settings.format?.matchAll(data, this.frames, this.#calendar.now);
    const events = new EventBuilder(data, this.frames.length, dialect, keepFields, this.#calendar.now);
    runs.forEach((run, index) => this.#parseRun(data, runs[index - 1]?.end ?? 0, run, events));
    this.#runs = [];
    this.frames.length = 0;
    if (events.invalid > 0) count("EventInvalidCount", events.invalid);
    if (events.incomplete > 0) count("EventIncompleteCount", events.incomplete);
    emit(events.finish(senderHeaders(runs)));
  }

  #parseRun(data: Buffer, firstRow: number, run: CheckedRun, events: EventBuilder): void {
    const { dialect, format } = this.#settings;
    const { table } = this.frames;
    const { address } = run.sender;
    const message = this.#message;
    const mayBeGarbled = run.needsUtf8 && !isUtf8(data.subarray(table[3 * firstRow], table[3 * run.end - 2]));
    const words = new DataView(data.buffer, data.byteOffset, data.length);
    // Where the last header that was parsed lies. In a burst, the next message often starts with the same bytes.
    let headerStart = 0;
    let headerSize = 0;
    for (let row = firstRow; row < run.end; row++) {
      const start = table[3 * row]!;
      const end = table[3 * row + 1]!;
      const kind = table[3 * row + 2]!;
      const isGarbled = mayBeGarbled && kind === WHOLE && !isUtf8(data.subarray(start, end));
      const isSound = kind === WHOLE && !isGarbled;
      if (
        isSound &&
        headerSize > 0 &&
        headerSize <= end - start &&
        isSame(words, headerStart, start, headerSize)
      ) {
        message.bodyStart = start + headerSize;
        message.bodyEnd = end;
        events.add(message, start, end);
        continue;
      }
      message.clear();
      if (kind !== REST && !isGarbled && message.readPriority(data, start, end)) {
        if (!format?.read(row, message)) message.readStandard(data, end, this.#stamp, dialect.isStrict);
      }
      headerStart = start;
      headerSize = isSound && !format && message.level === EVERYTHING ? message.bodyStart - start : 0;
      events.setHeaders(message, kind === CUT, address);
      events.add(message, start, end);
    }
  }
}
