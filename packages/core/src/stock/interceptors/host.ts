import { hostname, networkInterfaces } from "node:os";
import { z } from "zod";
import { field } from "../../config/field.ts";
import { defineInterceptor } from "../../plugin/define.ts";
import { describeError } from "../../plugin/errors.ts";
import { preserveExistingField, setHeader } from "./set-header.ts";

export const host = defineInterceptor({
  type: "host",
  aliases: ["org.apache.flume.interceptor.HostInterceptor$Builder"],
  config: z.object({
    hostHeader: field.text().default("host").describe("The header's name."),
    useIP: field
      .boolean()
      .default(true)
      .describe("Give this machine's address; if false, its canonical name."),
    preserveExisting: preserveExistingField(false),
  }),
  create({ hostHeader, useIP, preserveExisting }, { log }) {
    let value = "";
    return {
      async start() {
        value = await localHost(useIP).catch((error: unknown) => {
          const instead = useIP ? interfaceAddress() : hostname();
          log.warn(
            `this machine's name does not resolve, so ${hostHeader} is ${instead}: ${describeError(error)}`,
          );
          return instead;
        });
      },
      intercept: (batch) => setHeader(batch, hostHeader, value, preserveExisting),
    };
  },
});

/** As Java's `InetAddress.getLocalHost`: what the machine's name resolves to, IPv4 first, and that address's name. */
async function localHost(useIP: boolean): Promise<string> {
  const { lookup, lookupService } = await import("node:dns/promises");
  const { address } = await lookup(hostname(), { order: "ipv4first" });
  return useIP ? address : (await lookupService(address, 0)).hostname;
}

function interfaceAddress(): string {
  const addresses = Object.values(networkInterfaces()).flat();
  return addresses.find((found) => found?.family === "IPv4" && !found.internal)?.address ?? "127.0.0.1";
}
