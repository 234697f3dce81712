import type { Readable } from "node:stream";
import { finished } from "node:stream/promises";
import { RecordStream, type Charset } from "@millrace/lines";

const MAX_LINE_BYTES = 2048;
const KEPT_LINES = 5;

/** Reads a command's standard error, so that it never blocks there, and keeps the last lines. */
export class ErrorOutput {
  readonly #stream: Readable;
  readonly #records: RecordStream;
  readonly #lastLines: string[] = [];

  constructor(stream: Readable, charset: Charset, log: ((line: string) => void) | undefined) {
    this.#stream = stream;
    this.#records = new RecordStream({ maxLineBytes: MAX_LINE_BYTES, charset }, ({ bodies }) => {
      for (let row = 0; row < bodies.length; row++) {
        // Control characters could rewrite the terminal that shows the log.
        const line = bodies
          .text(row)!
          .replaceAll(/\p{Cc}/gu, " ")
          .trimEnd();
        if (line === "") continue;
        log?.(line);
        if (this.#lastLines.push(line) > KEPT_LINES) this.#lastLines.shift();
      }
    });
    stream.on("data", (chunk: Buffer) => this.#records.push(chunk));
  }

  /** Waits that long for the stream's end. */
  async drain(milliseconds: number): Promise<void> {
    await finished(this.#stream, { signal: AbortSignal.timeout(milliseconds) }).catch(() => {});
  }

  /** Returns the last lines, as one. */
  close(): string {
    this.#records.end("line");
    return this.#lastLines.join(" | ");
  }
}
