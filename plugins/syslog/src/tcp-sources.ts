import { defineSource, field, JavaZone, z, type Source, type SourceContext } from "@millrace/core";
import { readSocket, REHEARSAL_ADDRESS, rehearseClient, tcpFields, TcpListener } from "@millrace/listener";
import { adviseTls, checkServerTls, loadServerTls, serverTlsFields } from "@millrace/tls";
import { commonConfig, singlePortSettings } from "./config.ts";
import { checkFormat, formatFields } from "./custom-format.ts";
import { MULTIPORT } from "./dialect.ts";
import { Intake } from "./intake.ts";
import { Parser, type ParserSettings } from "./parser.ts";
import { Senders } from "./senders.ts";

const MIB = 1024 * 1024;

const tcpConfig = commonConfig.extend({
  eventSize: field
    .integer({ min: 10, max: 256 * MIB })
    .default(MIB)
    .describe("In bytes. A longer message is cut into pieces, of which the first is marked `Incomplete`."),
  ...tcpFields(),
  ...serverTlsFields(),
});

export const syslogTcp = defineSource({
  type: "syslogtcp",
  aliases: ["org.apache.flume.source.SyslogTcpSource"],
  advise: adviseTls,
  config: z
    .object({ port: field.port().describe("The TCP port."), ...tcpConfig.shape, ...formatFields })
    .superRefine(checkServerTls)
    .superRefine(checkFormat),
  create: (config, context) =>
    listen(config, singlePortSettings(config), context, [
      { number: config.port, senders: new Senders(config), needsUtf8: false },
    ]),
});

const isUtf8Field = () =>
  field.parsed({ syntax: "word", shape: "charset" }, (name) => /^utf-?8$/i.test(name));

export const multiportSyslogTcp = defineSource({
  type: "multiport_syslogtcp",
  aliases: ["org.apache.flume.source.MultiportSyslogTCPSource"],
  advise: adviseTls,
  config: z
    .object({
      ports: field.parsed({ syntax: "word", shape: "ports" }, portsIn).describe("The TCP ports."),
      portHeader: field.word().optional().describe("A header to set to the port that a message came to."),
      "charset.default": isUtf8Field()
        .prefault("UTF-8")
        .describe(
          "What senders use. Bodies keep their bytes; with UTF-8, any others mark an event `Invalid`.",
        ),
      "charset.port.*": field.map(isUtf8Field()).describe("The same, for one port."),
      batchSize: field.ignored("A batch is whatever has arrived."),
      readBufferBytes: field.ignored("Sockets are read 64 KiB at a time."),
      readBufferSize: field.ignored("Flume's guide names this key, but Flume reads `readBufferBytes`."),
      numProcessors: field.ignored("One thread serves all ports."),
      ...tcpConfig.shape,
    })
    .superRefine(checkServerTls),
  create(config, context) {
    const { keepFields, portHeader, timeZone: zone = new JavaZone("UTC") } = config;
    const ports = config.ports.map((number) => ({
      number,
      senders: new Senders(config, portHeader ? [[portHeader, String(number)]] : []),
      needsUtf8: config["charset.port.*"].get(String(number)) ?? config["charset.default"],
    }));
    return listen(config, { dialect: MULTIPORT, keepFields, zone }, context, ports);
  },
});

interface Port {
  readonly number: number;
  readonly senders: Senders;
  readonly needsUtf8: boolean;
}

function listen(
  config: z.output<typeof tcpConfig>,
  settings: ParserSettings,
  context: SourceContext,
  ports: readonly Port[],
): Source {
  const intake = new Intake(new Parser(settings, context), config.eventSize, context);
  const listener = new TcpListener(
    {
      host: config.host,
      ports: ports.map(({ number }) => number),
      maxConnections: config.maxConnections,
      loadTls: () => loadServerTls(config),
      accept(socket, portIndex) {
        const { senders, needsUtf8 } = ports[portIndex]!;
        // A client that has already gone has no address.
        const sender = senders.at(socket.remoteAddress ?? "-");
        return readSocket(socket, intake.readerFor(socket, sender, needsUtf8), context);
      },
    },
    context,
  );
  return {
    start: () => listener.start(),
    rehearse(input) {
      const { senders, needsUtf8 } = ports[0]!;
      rehearseClient(input, (socket) => intake.readerFor(socket, senders.at(REHEARSAL_ADDRESS), needsUtf8));
      intake.flush();
    },
    async stop() {
      await listener.drain();
      listener.stop();
      intake.flush();
      // No reply is owed, and a sender would go on writing to an open socket for as long as the channels drain.
      listener.close();
    },
  };
}

function portsIn(text: string): number[] {
  const words = text.split(/[\s,]+/).filter(Boolean);
  if (words.length === 0 || !words.every((word) => /^\d+$/.test(word) && Number(word) <= 65_535))
    throw new Error("must be port numbers from 0 to 65535, separated by blanks");
  return [...new Set(words.map(Number))];
}
