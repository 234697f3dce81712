import { Batch, Column, type HeaderValues } from "@millrace/core";
import { Bodies, type KeptFields } from "./bodies.ts";
import { Choices, Texts } from "./columns.ts";
import type { Dialect } from "./dialect.ts";
import { EVERYTHING, PRIORITY, STAMP, type Message } from "./message.ts";

/** Up to the facility of the priority 999. */
const NUMBERS = Column.from(Array.from({ length: 125 }, (_, number) => String(number)));
const STATUSES = Column.from(["Invalid", "Incomplete"]);
const INFERENCES = Column.from(["host", "timestamp", "host timestamp"]);

/** Gives the messages of one batch Flume's headers and bodies. */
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
  }

  set(row: number, message: Message, start: number, end: number, isCut: boolean, address: Buffer): void {
    const data = this.#data;
    const { isStrict } = this.#dialect;
    const isValid = message.level >= (isStrict ? STAMP : PRIORITY);
    this.#bodies.set(row, message, start, end);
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

  finish(more: readonly [string, HeaderValues][]): Batch {
    const { priorityHeader, versionHeader } = this.#dialect;
    const headers: [string, HeaderValues | undefined][] = [
      ["Facility", this.#facility.finish()],
      ["Severity", this.#severity.finish()],
      [priorityHeader, this.#priority.finish()],
      [versionHeader, this.#version.finish()],
      ["timestamp", this.#timestamp.finish()],
      ["host", this.#host.finish()],
      ["flume.syslog.status", this.#status.finish()],
      ["syslog.inferred", this.#inferred.finish()],
      ...more,
    ];
    const present = headers.filter((header): header is [string, HeaderValues] => header[1] !== undefined);
    return new Batch(this.#bodies.finish(), new Map(present));
  }
}
