import { hostname } from "node:os";
import { Batch, Column, JavaZone, localHost, type EventInput, type Logger } from "@millrace/core";
import { momentOf, SHOWS_SECONDS, TIME_ESCAPES, UNIT_MS, type Moment, type Rounding } from "./time.ts";
import { timestampAt } from "./timestamps.ts";

const ESCAPE = /%(\w|%)|%\{([\w.-]+)\}|%\[(\w+)\]/g;
const TIMESTAMP = "timestamp";
const REMEMBERED_TEXTS = 4096;

export interface TemplateOptions {
  /** By default, the process's. */
  readonly zone?: JavaZone | undefined;
  readonly rounding?: Rounding | undefined;
  /** Take the present time, whatever the `timestamp` header says. */
  readonly useLocalTime?: boolean | undefined;
  /** Gives the text for a header's value, given the template on either side. By default, the value or nothing. */
  readonly headerText?: (value: string | undefined, before: string, after: string) => string;
}

/** The events of a batch for which a template gives one text, in their order. */
export interface Bucket {
  readonly text: string;
  readonly batch: Batch;
  /** Where they were: the start and the end of each run of rows. */
  readonly runs: readonly number[];
}

export interface Split {
  /** In the order of their first events. */
  readonly buckets: Bucket[];
  /** How many events took the present time for want of a usable `timestamp` header. */
  readonly untimed: number;
  /** How many lacked a header that the template names. */
  readonly incomplete: number;
}

interface Sample extends Moment {
  header(name: string): string | undefined;
  /** The time as the event spells it. */
  readonly timestamp: string;
}

/** A text with Flume's escape sequences in it. */
export class Template {
  /** All that comes before the first escape. */
  readonly fixedStart: string;
  /** Those like `%q`, which stand for nothing. */
  readonly unknownEscapes: string[] = [];
  readonly #options: TemplateOptions;
  readonly #zone: JavaZone;
  readonly #parts: ((sample: Sample) => string)[] = [];
  readonly #headers = new Set<string>();
  readonly #machine = new Map<string, string | undefined>();
  readonly #texts = new Map<string, string>();
  /** Times within one step of this many milliseconds give the same text. */
  #step = Infinity;

  /** Throws for a `%[name]` that is not known. */
  constructor(text: string, options: TemplateOptions = {}) {
    this.#options = options;
    this.#zone = options.zone ?? new JavaZone();
    const escapes = [...text.matchAll(ESCAPE)];
    this.fixedStart = text.slice(0, escapes[0]?.index);
    escapes.forEach(({ 0: escape, 1: letter, 2: header, 3: fact, index }, place) => {
      const end = index + escape.length;
      const literal = text.slice(end, escapes[place + 1]?.index);
      if (letter) this.#parts.push(this.#letter(letter));
      else if (header) this.#parts.push(this.#header(header, text.slice(0, index), text.slice(end)));
      else this.#parts.push(this.#fact(fact!));
      this.#parts.push(() => literal);
    });
  }

  /** Looks up this machine's names. Await it once before any expansion. */
  async start(log: Logger): Promise<void> {
    for (const fact of this.#machine.keys())
      this.#machine.set(fact, fact === "localhost" ? hostname() : await localHost(fact === "ip", log));
  }

  expand(headers: EventInput["headers"], now = Date.now()): string {
    return this.split(Batch.from([{ headers, body: "" }]), now).buckets[0]!.text;
  }

  /** Sorts a batch by the text of each event. An event that is like the one before costs no string or object. */
  split(batch: Batch, now = Date.now()): Split {
    const step = this.#step;
    const readsTime = step < Infinity && !this.#options.useLocalTime;
    const stamps = readsTime ? batch.headers.get(TIMESTAMP) : String(now);
    const times = typeof stamps === "object" ? stamps : undefined;
    const sharedTime = times ? NaN : timestampAt(Column.repeat(stamps as string | undefined, 1), 0);
    const columns = [...this.#headers]
      .map((name) => batch.headers.get(name))
      .filter((values) => typeof values === "object");
    // `%t` shows the header as it is spelled.
    if (times && step === 1) columns.push(times);

    const runsByText = new Map<string, number[]>();
    let [untimed, incomplete] = [0, 0];
    for (let start = 0, end; start < batch.length; start = end) {
      const stamped = times ? timestampAt(times, start) : sharedTime;
      const isTimed = !Number.isNaN(stamped);
      end = times || columns.length > 0 ? endOfRun(start, batch.length, columns, times, step) : batch.length;
      const values = Array.from(this.#headers, (name) => batch.header(start, name));
      const spelled = step === 1 && readsTime && isTimed ? batch.header(start, TIMESTAMP) : undefined;
      const text = this.#textFor(values, isTimed ? stamped : now, spelled);
      if (!isTimed) untimed += end - start;
      if (values.includes(undefined)) incomplete += end - start;

      const runs = runsByText.get(text);
      if (!runs) runsByText.set(text, [start, end]);
      else if (runs.at(-1) === start) runs[runs.length - 1] = end;
      else runs.push(start, end);
    }
    const buckets = Array.from(runsByText, ([text, runs]) => ({
      text,
      runs,
      batch: runs.length === 2 ? batch.slice(runs[0]!, runs[1]) : batch.select(rowsOf(runs)),
    }));
    return { buckets, untimed, incomplete };
  }

  #textFor(values: readonly (string | undefined)[], time: number, spelled: string | undefined): string {
    let key = spelled ?? String(Math.floor(time / this.#step));
    for (const value of values) key += value === undefined ? "/" : `/${value.length}:${value}`;
    let text = this.#texts.get(key);
    if (text === undefined) {
      const names = [...this.#headers];
      const sample: Sample = {
        ...momentOf(time, this.#zone, this.#options.rounding),
        timestamp: spelled ?? String(time),
        header: (name) => values[names.indexOf(name)],
      };
      text = this.fixedStart + this.#parts.map((part) => part(sample)).join("");
      if (this.#texts.size === REMEMBERED_TEXTS) this.#texts.clear();
      if (key.length < REMEMBERED_TEXTS) this.#texts.set(key, text);
    }
    return text;
  }

  #letter(letter: string): (sample: Sample) => string {
    if (letter === "%") return () => "%";
    if (letter === "t") {
      this.#step = 1;
      return ({ timestamp }) => timestamp;
    }
    const format = TIME_ESCAPES[letter];
    if (format)
      this.#step = Math.min(this.#step, SHOWS_SECONDS.test(letter) ? UNIT_MS.second : UNIT_MS.minute);
    else this.unknownEscapes.push(`%${letter}`);
    return format ?? (() => "");
  }

  #header(name: string, before: string, after: string): (sample: Sample) => string {
    const { headerText = (value) => value ?? "" } = this.#options;
    this.#headers.add(name);
    return (sample) => headerText(sample.header(name), before, after);
  }

  #fact(written: string): () => string {
    const fact = written.toLowerCase();
    if (!["localhost", "ip", "fqdn"].includes(fact))
      throw new Error(`%[${written}] is not known; write %[localhost], %[ip] or %[fqdn]`);
    this.#machine.set(fact, undefined);
    return () => {
      const value = this.#machine.get(fact);
      if (value === undefined) throw new Error(`%[${written}] needs the template to be started`);
      return value;
    };
  }
}

export function rowsOf(runs: readonly number[]): number[] {
  const rows: number[] = [];
  for (let run = 0; run < runs.length; run += 2) {
    for (let row = runs[run]!; row < runs[run + 1]!; row++) rows.push(row);
  }
  return rows;
}

/** The first row past `start` that has other headers, or a time in another step. */
function endOfRun(
  start: number,
  length: number,
  columns: Column[],
  times: Column | undefined,
  step: number,
): number {
  const tick = times ? Math.floor(timestampAt(times, start) / step) : 0;
  for (let row = start + 1; row < length; row++) {
    for (const column of columns) if (!isSame(column, start, row)) return row;
    if (!times) continue;
    const other = Math.floor(timestampAt(times, row) / step);
    if (other !== tick && !(Number.isNaN(other) && Number.isNaN(tick))) return row;
  }
  return length;
}

function isSame({ data, starts, ends }: Column, row: number, other: number): boolean {
  const start = starts[row]!;
  const otherStart = starts[other]!;
  const size = ends[row]! - start;
  if (ends[other]! - otherStart !== size) return false;
  if (start === otherStart) return true;
  for (let index = size - 1; index >= 0; index--)
    if (data[start + index] !== data[otherStart + index]) return false;
  return true;
}
