import { Batch, Column, type HeaderValues } from "@millrace/core";
import { Bodies, type KeptFields } from "./bodies.ts";
import { Choices, Texts } from "./columns.ts";
import type { Dialect } from "./dialect.ts";
import { EVERYTHING, PRIORITY, STAMP, type Message } from "./message.ts";

/** Up to the facility of the priority 999. */
const NUMBERS = Column.from(Array.from({ length: 125 }, (_, number) => String(number)));
const STATUSES = Column.from(["Invalid", "Incomplete"]);
const INFERENCES = Column.from(["host", "timestamp", "host timestamp"]);

/** Gives the messages of one batch Flume's headers and bodies. Adjoining messages may share a set of headers. */
export class EventBuilder {
  invalid = 0;
  incomplete = 0;
  readonly #data: Buffer;
  readonly #dialect: Dialect;
  readonly #now: number;
  readonly #bodies: Bodies;
  readonly #facility: Choices;
  readonly #severity: Choices;
  readonly #priority: Texts;
  readonly #version: Texts;
  readonly #timestamp: Texts;
  readonly #host: Texts;
  readonly #status: Choices;
  readonly #inferred: Choices;
  readonly #headerSetOfRow: Uint32Array;
  #headerSets = 0;
  #rows = 0;

  constructor(data: Buffer, length: number, dialect: Dialect, kept: KeptFields, now: number) {
    this.#data = data;
    this.#dialect = dialect;
    this.#now = now;
    this.#bodies = new Bodies(data, length, kept);
    this.#facility = new Choices(NUMBERS, length);
    this.#severity = new Choices(NUMBERS, length);
    this.#priority = new Texts(length);
    this.#version = new Texts(length);
    this.#timestamp = new Texts(length);
    this.#host = new Texts(length);
    this.#status = new Choices(STATUSES, length);
    this.#inferred = new Choices(INFERENCES, length);
    this.#headerSetOfRow = new Uint32Array(length);
  }

  /** Adds an event, with the headers that were set last. */
  add(message: Message, start: number, end: number): void {
    this.#headerSetOfRow[this.#rows] = this.#headerSets - 1;
    this.#bodies.set(this.#rows++, message, start, end);
  }

  setHeaders(message: Message, isCut: boolean, address: Buffer): void {
    const row = this.#headerSets++;
    const data = this.#data;
    const { isStrict } = this.#dialect;
    const isValid = message.level >= (isStrict ? STAMP : PRIORITY);
    if (isValid || !isStrict) {
      this.#facility.set(row, message.priority >> 3);
      this.#severity.set(row, message.priority & 7);
    }
    if (isStrict ? isValid : message.level === EVERYTHING)
      this.#priority.copy(row, data, message.priorityStart, message.priorityEnd);
    this.#version.copy(row, data, message.versionStart, message.versionEnd);

    const hasTime = !Number.isNaN(message.time);
    const hasHost = message.hostEnd > message.hostStart && (isStrict || !message.hasNilHost(data));
    this.#timestamp.setTime(row, hasTime ? message.time : this.#now);
    if (hasHost) this.#host.copy(row, data, message.hostStart, message.hostEnd);
    else this.#host.copy(row, address, 0, address.length);
    if (!hasTime || !hasHost) this.#inferred.set(row, hasTime ? 0 : hasHost ? 1 : 2);

    if (isCut) this.incomplete++;
    else if (!isValid) this.invalid++;
    if (isCut || !isValid) this.#status.set(row, isCut ? 1 : 0);
  }

  #valuesOf(builder: Choices | Texts): HeaderValues | undefined {
    const values = builder.finish(this.#headerSets);
    return typeof values === "object" && values.length < this.#rows
      ? values.select(this.#headerSetOfRow)
      : values;
  }

  finish(more: readonly [string, HeaderValues][]): Batch {
    const { priorityHeader, versionHeader } = this.#dialect;
    const headers: [string, HeaderValues | undefined][] = [
      ["Facility", this.#valuesOf(this.#facility)],
      ["Severity", this.#valuesOf(this.#severity)],
      [priorityHeader, this.#valuesOf(this.#priority)],
      [versionHeader, this.#valuesOf(this.#version)],
      ["timestamp", this.#valuesOf(this.#timestamp)],
      ["host", this.#valuesOf(this.#host)],
      ["flume.syslog.status", this.#valuesOf(this.#status)],
      ["syslog.inferred", this.#valuesOf(this.#inferred)],
      ...more,
    ];
    const present = headers.filter((header): header is [string, HeaderValues] => header[1] !== undefined);
    return new Batch(this.#bodies.finish(), new Map(present));
  }
}
