import type { Socket } from "node:net";
import type { SourceContext } from "@millrace/core";
import { peerOf, type ReadOn, type SocketReader } from "@millrace/listener";
import type { Parser } from "./parser.ts";
import type { Sender } from "./senders.ts";
import { StreamFramer, type Ending } from "./stream-framer.ts";

/** A batch costs as much as some hundreds of messages, and a socket gives at most 64 KiB at a time. */
const BATCH_BYTES = 1024 * 1024;

interface Client {
  readonly socket: Socket;
  readonly sender: Sender;
  readonly needsUtf8: boolean;
  readonly framer: StreamFramer;
  /** What has been read and is not yet in a batch. */
  chunks: Buffer[];
  size: number;
  ending: Ending | undefined;
}

/** Makes one batch of what all of a source's connections have read in a turn of the event loop. */
export class Intake {
  readonly #parser: Parser;
  readonly #eventSize: number;
  readonly #context: SourceContext;
  readonly #due = new Set<Client>();
  #dueBytes = 0;
  #timer: NodeJS.Immediate | undefined;

  constructor(parser: Parser, eventSize: number, context: SourceContext) {
    this.#parser = parser;
    this.#eventSize = eventSize;
    this.#context = context;
  }

  readerFor(socket: Socket, sender: Sender, needsUtf8: boolean): SocketReader {
    const framer = new StreamFramer(this.#eventSize);
    const client: Client = { socket, sender, needsUtf8, framer, chunks: [], size: 0, ending: undefined };
    const finish = (ending: Ending) => {
      client.ending ??= ending;
      if (client.size > 0) this.#schedule(client, 0);
    };
    return {
      prepared: sender.named,
      read: (chunk, readOn) => {
        client.chunks.push(chunk);
        client.size += chunk.length;
        if (!this.#due.has(client) && !framer.canAdvance(chunk, client.size)) return;
        if (readOn) this.#flushWithMore(client, readOn);
        else this.#schedule(client, chunk.length);
      },
      end: () => {
        finish("finished");
        socket.end();
      },
      cut: () => finish("cut"),
    };
  }

  /** Emits every message that is complete, and the last bytes of connections that have ended. */
  flush(): void {
    this.#emit(Buffer.concat([...this.#due].flatMap(({ chunks }) => chunks)));
  }

  /** Flushes, with a busy client last, whose further bytes are read straight into the batch. */
  #flushWithMore(client: Client, readOn: ReadOn): void {
    this.#due.delete(client);
    this.#due.add(client);
    const chunks = [...this.#due].flatMap(({ chunks }) => chunks);
    const size = chunks.reduce((sum, { length }) => sum + length, 0);
    const data = Buffer.allocUnsafeSlow(Math.max(size, BATCH_BYTES));
    chunks.reduce((at, chunk) => at + chunk.copy(data, at), 0);
    const end = readOn(data, size);
    client.size += end - size;
    this.#emit(data.subarray(0, end));
  }

  /** `data` holds the bytes of the clients that are due, in their order. */
  #emit(data: Buffer): void {
    clearImmediate(this.#timer);
    const clients = [...this.#due];
    this.#due.clear();
    [this.#dueBytes, this.#timer] = [0, undefined];
    let offset = 0;
    for (const client of clients) {
      const own = data.subarray(offset, offset + client.size);
      this.#frame(client, own, offset);
      offset += own.length;
    }
    try {
      this.#parser.emit(data);
    } catch (error) {
      this.#context.fail(error);
    }
  }

  #schedule(client: Client, newBytes: number): void {
    this.#due.add(client);
    this.#dueBytes += newBytes;
    if (this.#dueBytes >= BATCH_BYTES) this.flush();
    else this.#timer ??= setImmediate(() => this.flush());
  }

  #frame(client: Client, data: Buffer, offset: number): void {
    const { framer, socket } = client;
    const consumed = framer.split(data, offset, this.#parser.frames, client.ending);
    this.#parser.endRun(client.sender, client.needsUtf8);
    client.size = data.length - consumed;
    client.chunks = client.size > 0 ? [Buffer.from(data.subarray(consumed))] : [];
    if (!framer.isLost || socket.destroyed) return;
    this.#context.log.warn(
      `closing the connection from ${peerOf(socket)}: a length before one of its messages was false or missing`,
    );
    this.#context.count("EventReadFail");
    socket.destroy();
  }
}
