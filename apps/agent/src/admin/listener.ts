import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { configure, describeError, sleep } from "@millrace/core";
import type { AdminPages, Agent, Logger, Registry } from "@millrace/core";
import { Access } from "./access.ts";
import type { AdminAddress } from "./address.ts";
import { Api } from "./api.ts";
import { removeContact, writeContact } from "./contact.ts";
import { answer } from "./routes.ts";

const RETRY_MS = 2000;
/** Callers must not use up the file descriptors that the flow needs. */
const MOST_CONNECTIONS = 128;
const REQUEST_MS = 10_000;

export interface AdminSetting {
  readonly agent: Agent;
  readonly address: AdminAddress;
  readonly registry: Registry;
  readonly stateDirectory: string;
  readonly log: Logger;
}

/** Serves an agent's admin listener until `signal` aborts. A busy port or a full disk is retried, and stops no flow. */
export async function serveAdmin(setting: AdminSetting, signal: AbortSignal): Promise<void> {
  const { agent, address, stateDirectory, log } = setting;
  const access = new Access(address.host);
  const pages = await findConsole(setting);
  const site = { agent, access, api: new Api(agent, stateDirectory, log), pages, log };
  const timeouts = {
    headersTimeout: REQUEST_MS,
    requestTimeout: REQUEST_MS,
    connectionsCheckingInterval: REQUEST_MS,
  };
  const server = createServer(timeouts, (request, response) => void answer(site, request, response));
  server.maxConnections = MOST_CONNECTIONS;
  server.on("error", (error) => log.debug(describeError(error)));

  for (let fault; !signal.aborted; await sleep(RETRY_MS, signal)) {
    try {
      if (!server.listening) await once(server.listen(address), "listening");
      const url = localUrlOf(server);
      await writeContact(stateDirectory, { url, token: access.token });
      log.info(
        `serving ${url}/metrics and /health${pages ? "; `millrace console` prints the console's link" : ""}`,
      );
      break;
    } catch (error) {
      if (fault !== (fault = describeError(error))) log.error(`${fault}; retrying`);
    }
  }

  if (!signal.aborted) await once(signal, "abort");
  site.api.close();
  server.close().closeAllConnections();
  await removeContact(stateDirectory).catch((error: unknown) => log.warn(describeError(error)));
}

async function findConsole({ registry, log }: AdminSetting): Promise<AdminPages | undefined> {
  try {
    if (!(await registry.find("admin_pages", "console"))) return undefined;
    return (await configure(registry, "admin_pages", { type: "console" })).create({});
  } catch (error) {
    log.warn(`the web console is not served: ${describeError(error)}`);
    return undefined;
  }
}

function localUrlOf(server: Server): string {
  const { address, family, port } = server.address() as AddressInfo;
  const isEveryAddress = address === "::" || address === "0.0.0.0";
  return `http://${isEveryAddress ? "127.0.0.1" : family === "IPv6" ? `[${address}]` : address}:${port}`;
}
