import { createSocket, type RemoteInfo, type Socket } from "node:dgram";
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { networkInterfaces } from "node:os";
import { setImmediate as nextTurn } from "node:timers/promises";
import { describeError, field, SharedRuns, type Source, type SourceContext, type z } from "@millrace/core";
import { kernelDrops } from "./kernel-drops.ts";
import { REHEARSAL_ADDRESS } from "./rehearse-client.ts";

const MIB = 1024 * 1024;
/** Senders cannot be held back, so this much waits for a full channel before datagrams are dropped. */
const MOST_WAITING_BYTES = 32 * MIB;
const DATAGRAM_OVERHEAD_BYTES = 512;
/** Node reads this many datagrams in one turn of its loop, so more are likely to be waiting after as many. */
const DATAGRAMS_PER_TURN = 32;
const MOST_GATHERED = 1024;
const DROP_CHECK_MS = 1000;
const LAST_READS_MS = 1000;

/** The keys of every UDP source. Spread them into its schema. */
export function udpFields(): { receiveBufferBytes: z.ZodType<number> } {
  return {
    receiveBufferBytes: field
      .integer({ min: 1, max: 1023 * MIB })
      .default(8 * MIB)
      .describe("The kernel buffer to ask for, which holds a burst until it is read."),
  };
}

export interface Datagram {
  readonly data: Buffer;
  readonly sender: RemoteInfo;
}

export interface UdpOptions {
  /** Without it, every address. */
  readonly host: string | undefined;
  readonly port: number;
  readonly receiveBufferBytes: number;
  /** Emits datagrams. Calls keep their order, never overlap, and wait for room in the channels. */
  readonly receive: (datagrams: readonly Datagram[]) => Promise<void> | void;
}

/** A source that receives datagrams. It counts those that it drops, and those that the kernel does. */
export class UdpListener implements Source {
  readonly #options: UdpOptions;
  readonly #context: SourceContext;
  readonly #handovers = new SharedRuns(() => this.#handOver());
  #socket: Socket | undefined;
  #waiting: Datagram[] = [];
  #waitingBytes = 0;
  #arrivals = 0;
  #isDropping = false;
  #dropChecks: SharedRuns | undefined;
  #dropTimer: NodeJS.Timeout | undefined;

  constructor(options: UdpOptions, context: SourceContext) {
    this.#options = options;
    this.#context = context;
  }

  /** Takes each line as a datagram. */
  async rehearse(input: Buffer): Promise<void> {
    const lines = input.toString("latin1").match(/[^\n]*\n|[^\n]+/g) ?? [];
    const sender = { address: REHEARSAL_ADDRESS, family: "IPv4", port: 0, size: 0 } as const;
    if (lines.length > 0)
      await this.#options.receive(lines.map((line) => ({ data: Buffer.from(line, "latin1"), sender })));
  }

  async start(): Promise<void> {
    const { host, port } = this.#options;
    const { log, fail } = this.#context;
    const { address, family } = await lookup(host ?? everyAddress());
    const others = await kernelDrops(family, port);
    const socket = createSocket(family === 6 ? "udp6" : "udp4", (data, sender) => this.#take(data, sender));
    this.#socket = socket;
    await once(socket.bind(port, address), "listening");
    socket.on("error", fail);
    this.#enlargeBuffer(socket);
    await this.#watchKernel(family, socket.address().port, others);
    log.info(`listening on ${address}:${socket.address().port}`);
  }

  /** Reads what the kernel still holds first, unless the senders never pause. */
  async stop(): Promise<void> {
    const deadline = performance.now() + LAST_READS_MS;
    await nextTurn();
    while ((await this.#arrivalsInTurn()) > 0 && performance.now() < deadline);
    await this.#dropChecks?.request();
    this.#socket?.close();
    clearTimeout(this.#dropTimer);
    await this.#handovers.request();
  }

  #take(data: Buffer, sender: RemoteInfo): void {
    const { log, count, fail } = this.#context;
    this.#arrivals++;
    // The kernel drops only while it has something for us, so an idle source need not ask.
    this.#dropTimer ??= setTimeout(() => {
      this.#dropTimer = undefined;
      this.#dropChecks?.request().catch(fail);
    }, DROP_CHECK_MS);
    if (this.#waitingBytes > MOST_WAITING_BYTES) {
      if (!this.#isDropping) log.error("its channels are full, so datagrams are being dropped");
      this.#isDropping = true;
      return count("EventDroppedCount");
    }
    this.#waitingBytes += data.length + DATAGRAM_OVERHEAD_BYTES;
    if (this.#waiting.push({ data, sender }) === 1) this.#handovers.request().catch(fail);
  }

  async #handOver(): Promise<void> {
    await nextTurn();
    let isBusy = this.#waiting.length >= DATAGRAMS_PER_TURN;
    while (isBusy && this.#waiting.length < MOST_GATHERED && !this.#isDropping)
      isBusy = (await this.#arrivalsInTurn()) >= DATAGRAMS_PER_TURN;
    await this.#context.ready();
    const datagrams = this.#waiting;
    [this.#waiting, this.#waitingBytes, this.#isDropping] = [[], 0, false];
    if (datagrams.length > 0) await this.#options.receive(datagrams);
  }

  async #arrivalsInTurn(): Promise<number> {
    const before = this.#arrivals;
    await nextTurn();
    return this.#arrivals - before;
  }

  #enlargeBuffer(socket: Socket): void {
    const { receiveBufferBytes: wanted } = this.#options;
    const { log } = this.#context;
    try {
      socket.setRecvBufferSize(wanted);
    } catch (error) {
      // Linux grants what it can; other systems refuse.
      log.debug(describeError(error));
    }
    // Linux reports twice the size, the other half being for its bookkeeping.
    const granted = socket.getRecvBufferSize() / (process.platform === "linux" ? 2 : 1);
    if (granted >= wanted) return;
    log.warn(
      `the system granted a receive buffer of ${granted} bytes instead of ${wanted}, so a burst may be dropped; ` +
        `on Linux, raise the limit with sysctl -w net.core.rmem_max=${wanted}`,
    );
  }

  /** Our socket is the one on the port that was not among `others` before we bound it. */
  async #watchKernel(family: number, port: number, others: ReadonlyMap<string, number>): Promise<void> {
    const { log, count } = this.#context;
    const inode = [...(await kernelDrops(family, port)).keys()].find((candidate) => !others.has(candidate));
    if (inode === undefined) return;
    let counted = 0;
    this.#dropChecks = new SharedRuns(async () => {
      const dropped = ((await kernelDrops(family, port)).get(inode) ?? 0) - counted;
      if (dropped <= 0) return;
      counted += dropped;
      count("KernelDroppedCount", dropped);
      log.error(`the kernel dropped ${dropped} datagrams that came faster than they were read`);
    });
  }
}

function everyAddress(): string {
  const addresses = Object.values(networkInterfaces()).flat();
  return addresses.some((address) => address?.family === "IPv6") ? "::" : "0.0.0.0";
}
