// `cat` does the sending: it costs little CPU, and leaves the benchmark's own loop free to watch the output.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { connect, createServer, type AddressInfo, type Socket } from "node:net";
import { join } from "node:path";
import type { Place } from "./workloads/workload.ts";

const LOOPBACK = "127.0.0.1";
const RECONNECT_MS = 5;

/** Starts just before the contestant. The input stays open until `close`, so that the contestant stays up. */
export type Feed = (place: Place) => Feeding;

export interface Feeding {
  /** The file descriptor to give the contestant as its standard input. */
  stdin?: number;
  close(): void;
}

function send(file: string, to: Socket | number): () => void {
  const cat = spawn("cat", [file], { stdio: ["ignore", to, "ignore"] });
  const stop = () => {
    cat.kill("SIGKILL");
    process.off("exit", stop);
  };
  process.on("exit", stop);
  return stop;
}

/** One connection, made as soon as the contestant listens. */
export const overTcp: Feed = ({ inputFile, port }) => {
  let socket: Socket | undefined;
  let timer: NodeJS.Timeout | undefined;
  let stopSending: (() => void) | undefined;
  const attempt = () => {
    const attempted = connect(port, LOOPBACK, () => (stopSending = send(inputFile, attempted)));
    socket = attempted.on("error", () => {
      if (!stopSending) timer = setTimeout(attempt, RECONNECT_MS);
    });
  };
  attempt();
  return {
    close() {
      clearTimeout(timer);
      stopSending?.();
      socket?.destroy();
    },
  };
};

/** A real pipe, as a shell makes. What Node calls a pipe is a socket pair. */
export const throughPipe: Feed = ({ inputFile, stateDir }) => {
  const path = join(stateDir, "stdin.fifo");
  execFileSync("mkfifo", [path]);
  // Opened for reading too, or the call would wait for a reader.
  const writeEnd = openSync(path, "r+");
  const stdin = openSync(path, "r");
  const stopSending = send(inputFile, writeEnd);
  return {
    stdin,
    close() {
      stopSending();
      closeSync(writeEnd);
      closeSync(stdin);
    },
  };
};

export async function isListening(port: number): Promise<boolean> {
  const socket = connect(port, LOOPBACK);
  const connected = await once(socket, "connect").then(
    () => true,
    () => false,
  );
  socket.destroy();
  return connected;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, LOOPBACK);
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
