import { Batch, defineSource, field, z } from "@millrace/core";
import { splitLines } from "@millrace/lines";
import { udpFields, UdpListener, type Datagram } from "@millrace/listener";

const FRAMING = { maxLineBytes: 65_536, keepCarriageReturn: true };

export const netcatUdp = defineSource({
  type: "netcatudp",
  aliases: ["org.apache.flume.source.NetcatUdpSource"],
  config: z.object({
    bind: field.word().default("0.0.0.0").describe("The host name or address to listen on."),
    port: field.port().describe("The UDP port."),
    remoteAddress: field.word().optional().describe("A header to set to the sender, as `/192.0.2.1:5678`."),
    remoteAddressHeader: field.ignored("Flume's guide names this key, but Flume reads `remoteAddress`."),
    ...udpFields(),
  }),
  create({ bind, port, remoteAddress, receiveBufferBytes }, context) {
    function linesOf({ data, sender }: Datagram): Batch {
      const { batch } = splitLines(data, FRAMING, { rest: "line" });
      return remoteAddress ? batch.withHeader(remoteAddress, `/${sender.address}:${sender.port}`) : batch;
    }

    function receive(datagrams: readonly Datagram[]): void {
      const batch = Batch.concat(datagrams.map(linesOf));
      if (batch.length > 0) context.emit(batch);
    }

    return new UdpListener({ host: bind, port, receiveBufferBytes, receive }, context);
  },
});
