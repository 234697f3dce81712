import { createSocket, type RemoteInfo, type Socket } from "node:dgram";
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { Batch, defineSource, field, z } from "@millrace/core";
import { splitLines } from "@millrace/lines";

const FRAMING = { maxLineBytes: 65_536, keepCarriageReturn: true };
const RECEIVE_BUFFER_BYTES = 8 * 1024 * 1024;
/** Senders cannot be held back, so this much waits for a full channel before datagrams are dropped. */
const MOST_WAITING_BYTES = 32 * 1024 * 1024;
const DATAGRAM_OVERHEAD_BYTES = 512;

export const netcatUdp = defineSource({
  type: "netcatudp",
  aliases: ["org.apache.flume.source.NetcatUdpSource"],
  config: z.object({
    bind: field.word().default("0.0.0.0").describe("The host name or address to listen on."),
    port: field.port().describe("The UDP port."),
    remoteAddress: field.word().optional().describe("A header to set to the sender, as `/192.0.2.1:5678`."),
    remoteAddressHeader: field.ignored("Flume's guide names this key, but Flume reads `remoteAddress`."),
  }),
  create({ bind, port, remoteAddress }, { emit, ready, count, log, fail }) {
    let socket: Socket | undefined;
    let waiting: Batch[] = [];
    let waitingBytes = 0;
    let isDropping = false;

    function flush(): void {
      if (waiting.length > 0) emit(Batch.concat(waiting));
      [waiting, waitingBytes, isDropping] = [[], 0, false];
    }

    function receive(datagram: Buffer, sender: RemoteInfo): void {
      const { batch } = splitLines(datagram, FRAMING, { rest: "line" });
      if (batch.length === 0) return;
      if (waitingBytes > MOST_WAITING_BYTES) {
        if (!isDropping) log.error("its channels are full, so datagrams are being dropped");
        isDropping = true;
        return count("EventDroppedCount", batch.length);
      }
      if (waiting.length === 0) setImmediate(() => void ready().then(flush).catch(fail));
      waiting.push(
        remoteAddress ? batch.withHeader(remoteAddress, `/${sender.address}:${sender.port}`) : batch,
      );
      waitingBytes += datagram.length + DATAGRAM_OVERHEAD_BYTES;
    }

    return {
      async start() {
        const { address, family } = await lookup(bind);
        socket = createSocket(
          { type: family === 6 ? "udp6" : "udp4", recvBufferSize: RECEIVE_BUFFER_BYTES },
          receive,
        );
        await once(socket.bind(port, address), "listening");
        socket.on("error", fail);
        log.info(`listening on ${address}:${socket.address().port}`);
      },
      stop() {
        socket?.close();
        flush();
      },
    };
  },
});
