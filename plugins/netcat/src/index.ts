import { definePlugin } from "@millrace/core";
import { netcat } from "./tcp-source.ts";
import { netcatUdp } from "./udp-source.ts";

export default definePlugin({ components: [netcat, netcatUdp] });
