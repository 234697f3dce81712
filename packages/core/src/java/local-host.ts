import { hostname, networkInterfaces } from "node:os";
import type { Logger } from "../plugin/context.ts";
import { describeError } from "../plugin/errors.ts";

/**
 * As Java's `InetAddress.getLocalHost`: what the machine's name resolves to, IPv4 first, or that address's name.
 * If it does not resolve, it warns and gives an interface's address or the plain name.
 */
export async function localHost(useIP: boolean, log: Logger): Promise<string> {
  const { lookup, lookupService } = await import("node:dns/promises");
  try {
    const { address } = await lookup(hostname(), { order: "ipv4first" });
    return useIP ? address : (await lookupService(address, 0)).hostname;
  } catch (error) {
    const instead = useIP ? interfaceAddress() : hostname();
    log.warn(`this machine's name does not resolve, so ${instead} stands in: ${describeError(error)}`);
    return instead;
  }
}

function interfaceAddress(): string {
  const addresses = Object.values(networkInterfaces()).flat();
  return addresses.find((found) => found?.family === "IPv4" && !found.internal)?.address ?? "127.0.0.1";
}
