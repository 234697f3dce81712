// A process of its own: `main.js PROTOCOL PORT CONNECTIONS FILE`. It opens every connection, and then each sends
// the file's next call whenever its last was accepted. A refused call is sent again on a new connection.
import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { readCalls } from "./calls.ts";
import { clientProtocols, type ClientProtocolName } from "./protocols.ts";

const [protocolName, port, connections, file] = process.argv.slice(2);
const protocol = clientProtocols[protocolName as ClientProtocolName];
const calls = readCalls(file!);

async function open(): Promise<Socket> {
  const socket = connect({ host: "127.0.0.1", port: Number(port), noDelay: true });
  await once(socket, "connect");
  return socket;
}

function sendCalls(socket: Socket, call = calls.next().value as Buffer | undefined): void {
  let serial = 0;
  let reply: Buffer = Buffer.alloc(0);
  const send = () => {
    if (!call) return;
    socket.cork();
    if (protocol.lead) socket.write(protocol.lead(call, ++serial));
    socket.write(call);
    socket.uncork();
  };
  socket.on("end", () => {
    if (call) throw new Error("the collector closed a connection without a reply");
  });
  socket.on("data", (chunk: Buffer) => {
    reply = reply.length > 0 ? Buffer.concat([reply, chunk]) : chunk;
    const verdict = protocol.judge(reply);
    if (!verdict) return;
    reply = Buffer.alloc(0);
    if (verdict === "accepted") {
      call = calls.next().value as Buffer | undefined;
      send();
    } else {
      socket.destroy();
      void open().then((fresh) => sendCalls(fresh, call));
    }
  });
  send();
}

const sockets: Socket[] = [];
while (sockets.length < Number(connections)) sockets.push(await open());
for (const socket of sockets) sendCalls(socket);
// The benchmark takes any end of this process for a failure.
setInterval(() => {}, 2 ** 30);
