import type { Socket } from "node:net";
import type { SourceContext } from "@millrace/core";
import type { Connection } from "./tcp-listener.ts";

/** What a protocol does with one client's bytes. */
export interface SocketReader {
  /** Reading starts once this resolves. */
  readonly prepared?: Promise<unknown> | undefined;
  /** The chunk is the reader's to keep. */
  read(chunk: Buffer): void;
  /** The client has sent all that it meant to. Ending our side is up to the reader. */
  end(): void;
  /** The last call, even after `end`. Whatever is still held back was cut short, and must still be emitted. */
  cut(): void;
}

/** Feeds a reader from a socket, which is paused whenever the source's channels have no room. */
export function readSocket(socket: Socket, reader: SocketReader, context: SourceContext): Connection {
  let isStopped = false;

  function pauseUntil(resumption: Promise<unknown>): void {
    socket.pause();
    void resumption.then(() => context.signal.aborted || socket.resume());
  }

  if (reader.prepared) pauseUntil(reader.prepared.then(context.ready));
  else if (!context.isReady()) pauseUntil(context.ready());
  socket.on("data", (chunk: Buffer) => {
    if (isStopped) return;
    reader.read(chunk);
    if (!context.isReady()) pauseUntil(context.ready());
  });
  socket.on("end", () => isStopped || reader.end());

  return {
    stop() {
      isStopped = true;
      socket.pause();
      for (let chunk; (chunk = socket.read() as Buffer | null);) reader.read(chunk);
      reader.cut();
    },
  };
}
