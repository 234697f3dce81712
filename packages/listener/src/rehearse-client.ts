import { Socket } from "node:net";
import type { SocketReader } from "./read-socket.ts";

/** The address of the client in a source's `rehearse`. */
export const REHEARSAL_ADDRESS = "127.0.0.1";

/** Feeds a reader as if one client had sent `input` and finished. Its socket leads nowhere. */
export function rehearseClient(input: Buffer, readerFor: (socket: Socket) => SocketReader): void {
  const socket = Object.defineProperties(
    new Socket().on("error", () => {}),
    { remoteAddress: { value: REHEARSAL_ADDRESS }, remotePort: { value: 0 } },
  );
  const reader = readerFor(socket);
  reader.read(input);
  reader.end();
}
