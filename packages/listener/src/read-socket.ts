import type { Socket } from "node:net";
import { setImmediate } from "node:timers/promises";
import { readWaiting, sleep, type SourceContext } from "@millrace/core";
import type { Connection } from "./tcp-listener.ts";

/** A drain ends when the sender has been silent this long, or after so much time or so many bytes. */
const DRAIN = { quietMs: 25, mostMs: 1000, mostBytes: 32 * 1024 * 1024 };

/** The most that Node reads from a socket at a time. */
const CHUNK_BYTES = 64 * 1024;

/**
 * Reads the bytes that follow a chunk, as far as they have arrived, into `target` from `at`, and returns where they
 * end. That saves a buffer and a copy for each chunk. It may be called only before `read` returns.
 */
export type ReadOn = (target: Buffer, at: number) => number;

/** What a protocol does with one client's bytes. */
export interface SocketReader {
  /** Reading starts once this resolves. */
  readonly prepared?: Promise<unknown> | undefined;
  /** The chunk is the reader's to keep. `readOn` comes with it while the client sends faster than we read. */
  read(chunk: Buffer, readOn?: ReadOn): void;
  /** The client has sent all that it meant to. Ending our side is up to the reader. */
  end(): void;
  /** The last call, even after `end`. Whatever is still held back was cut short, and must still be emitted. */
  cut(): void;
}

/** Feeds a reader from a socket, which is paused whenever the source's channels have no room. */
export function readSocket(socket: Socket, reader: SocketReader, context: SourceContext): Connection {
  let isStopped = false;
  /** What may be read although the channels have no room. */
  let allowance = 0;

  const fd = descriptorOf(socket);
  const readOn: ReadOn = (target, at) => readWaiting(socket, fd, target, at);

  function pauseUntil(resumption: Promise<unknown>): void {
    socket.pause();
    void resumption.then(() => context.signal.aborted || socket.resume());
  }

  if (reader.prepared) pauseUntil(reader.prepared.then(context.ready));
  else if (!context.isReady()) pauseUntil(context.ready());
  socket.on("data", (chunk: Buffer) => {
    if (isStopped) return;
    const isBehind = chunk.length >= CHUNK_BYTES && socket.readableLength === 0;
    reader.read(chunk, isBehind && fd >= 0 && context.isReady() ? readOn : undefined);
    allowance -= chunk.length;
    if (allowance <= 0 && !context.isReady()) pauseUntil(context.ready());
  });
  socket.on("end", () => isStopped || reader.end());

  return {
    async drain() {
      const deadline = performance.now() + DRAIN.mostMs;
      allowance = DRAIN.mostBytes;
      socket.resume();
      for (
        let before = Infinity;
        allowance > 0 && allowance < before && socket.readable && performance.now() < deadline;
      ) {
        before = allowance;
        await sleep(DRAIN.quietMs);
        // A busy event loop runs timers before it reads.
        await setImmediate();
      }
    },
    stop() {
      isStopped = true;
      socket.pause();
      for (let chunk; (chunk = socket.read() as Buffer | null);) reader.read(chunk);
      reader.cut();
    },
  };
}

/** Negative unless the socket's bytes can be read as they are. Node has no public way to ask. */
function descriptorOf(socket: Socket): number {
  return "encrypted" in socket ? -1 : ((socket as { _handle?: { fd?: number } })._handle?.fd ?? -1);
}
