import { defineSource, field, z } from "@millrace/core";
import { udpFields, UdpListener, type Datagram } from "@millrace/listener";
import { commonConfig, singlePortSettings } from "./config.ts";
import { checkFormat, formatFields } from "./custom-format.ts";
import { frameDatagram } from "./datagram-framing.ts";
import { Parser } from "./parser.ts";
import { Senders } from "./senders.ts";

export const syslogUdp = defineSource({
  type: "syslogudp",
  aliases: ["org.apache.flume.source.SyslogUDPSource"],
  config: z
    .object({
      port: field.port().describe("The UDP port."),
      ...commonConfig.shape,
      ...formatFields,
      ...udpFields(),
    })
    .superRefine(checkFormat),
  create(config, context) {
    const { host, port, receiveBufferBytes } = config;
    const parser = new Parser(singlePortSettings(config), context);
    const known = new Senders(config);

    async function receive(datagrams: readonly Datagram[]): Promise<void> {
      const senders = datagrams.map(({ sender }) => known.at(sender.address));
      if (config.clientHostnameHeader) for (const { named } of new Set(senders)) await named;
      let offset = 0;
      datagrams.forEach(({ data }, index) => {
        frameDatagram(data, offset, parser.frames);
        if (senders[index] !== senders[index + 1]) parser.endRun(senders[index]!);
        offset += data.length;
      });
      parser.emit(Buffer.concat(datagrams.map(({ data }) => data)));
    }

    return new UdpListener({ host, port, receiveBufferBytes, receive }, context);
  },
});
