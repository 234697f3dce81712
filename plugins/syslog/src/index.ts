import { definePlugin } from "@millrace/core";
import { multiportSyslogTcp, syslogTcp } from "./tcp-sources.ts";
import { syslogUdp } from "./udp-source.ts";

export default definePlugin({ components: [syslogTcp, syslogUdp, multiportSyslogTcp] });
