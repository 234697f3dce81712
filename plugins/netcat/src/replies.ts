import type { Socket } from "node:net";
import { Queue } from "@millrace/core";

const MOST_REPLIES_PER_WRITE = 4096;
const MOST_RUNS = 10_000;

/**
 * The replies owed to one client, in order. They are kept as counts until the socket takes them, so a client
 * that never reads them holds no memory and is not held up.
 */
export class Replies {
  readonly #socket: Socket;
  readonly #runs = new Queue<{ readonly text: string; count: number }>();
  #isEnding = false;

  constructor(socket: Socket) {
    this.#socket = socket;
    socket.on("drain", () => this.#send());
  }

  add(text: string, count: number): void {
    if (count === 0) return;
    const last = this.#runs.at(this.#runs.length - 1);
    if (last?.text === text) last.count += count;
    else this.#runs.push({ text, count });
    if (this.#runs.length > MOST_RUNS) this.#socket.destroy(new Error("it reads none of its replies"));
    this.#send();
  }

  /** Closes our side once all replies are sent. */
  end(): void {
    this.#isEnding = true;
    this.#send();
  }

  #send(): void {
    const socket = this.#socket;
    for (let run; socket.writable && !socket.writableNeedDrain && (run = this.#runs.at(0));) {
      const count = Math.min(run.count, MOST_REPLIES_PER_WRITE);
      socket.write(run.text.repeat(count));
      if ((run.count -= count) === 0) this.#runs.shift();
    }
    if (this.#isEnding && this.#runs.length === 0) socket.end();
  }
}
