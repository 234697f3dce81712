export { checkIpFilter, ipFilterFields, ipRulesOf, type IpRule } from "./ip-filter.ts";
export { readSocket, type ReadOn, type SocketReader } from "./read-socket.ts";
export { peerOf, tcpFields, TcpListener, type Connection, type TcpOptions } from "./tcp-listener.ts";
export { udpFields, UdpListener, type Datagram, type UdpOptions } from "./udp-listener.ts";
export { REHEARSAL_ADDRESS, rehearseClient } from "./rehearse-client.ts";
