import type { IncomingMessage, ServerResponse } from "node:http";
import { describeError, type AdminPages, type Agent, type Logger } from "@millrace/core";
import type { Access } from "./access.ts";
import type { Api } from "./api.ts";
import { flumeMetrics } from "./flume-metrics.ts";
import { faultsOf } from "./health.ts";
import { prometheusMetrics } from "./prometheus.ts";
import { Refusal } from "./refusal.ts";

/** No other origin may read, embed or frame an answer, and a page may load only its own files. */
const HEADERS = new Map([
  ["cache-control", "no-store"],
  [
    "content-security-policy",
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  ],
  ["cross-origin-resource-policy", "same-origin"],
  ["referrer-policy", "no-referrer"],
  ["x-content-type-options", "nosniff"],
]);

const INDEX = `<!doctype html><title>Millrace</title>
<p><a href="metrics">metrics</a>, <a href="metrics/prometheus">metrics/prometheus</a>, <a href="health">health</a>
<p>For the web console, run <code>millrace plugins add @millrace/plugin-console</code> and restart the agent.
`;

export interface Site {
  readonly agent: Agent;
  readonly access: Access;
  readonly api: Api;
  readonly pages: AdminPages | undefined;
  readonly log: Logger;
}

/** Answers one request. It never rejects. */
export async function answer(site: Site, request: IncomingMessage, response: ServerResponse): Promise<void> {
  response.setHeaders(HEADERS);
  try {
    await route(site, request, response);
  } catch (error) {
    if (!(error instanceof Refusal)) site.log.warn(site.agent.redact(describeError(error)));
    const { status, message } = error instanceof Refusal ? error : new Refusal(500, "see the agent's log");
    if (response.headersSent) response.destroy();
    else send(response, status, "text/plain;charset=utf-8", `${message}\n`);
  }
}

async function route(site: Site, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { agent, access, api, pages } = site;
  if (request.method === "OPTIONS" || request.method === "TRACE") throw new Refusal(403, "use GET");
  const [path = "", ...query] = request.url!.split("?");
  const sendJson = (value: unknown, status = 200) =>
    send(response, status, "application/json;charset=utf-8", JSON.stringify(value));

  if (path.startsWith("/api/")) {
    if (!access.hasToken(request)) {
      response.setHeader("www-authenticate", "Bearer");
      throw new Refusal(401, "this needs the token of the running agent, which `millrace console` prints");
    }
    if (path === "/api/flow") return sendJson(api.flow());
    if (path === "/api/dead-letters") return sendJson(await api.deadLetters());
    if (path === "/api/tap") return api.tap(new URLSearchParams(query.join("?")), response);
  } else if (["/metrics", "/metrics/prometheus", "/health"].includes(path)) {
    if (access.mayBeForeignPage(request) && !access.hasToken(request))
      throw new Refusal(403, "from a browser, use this machine's address or the name given to --admin");
    const statuses = agent.status();
    if (path === "/metrics") return sendJson(flumeMetrics(statuses));
    const faults = faultsOf(statuses, agent);
    if (path === "/health")
      return sendJson({ healthy: faults.length === 0, faults }, faults.length > 0 ? 503 : 200);
    return send(response, 200, "text/plain;version=0.0.4;charset=utf-8", prometheusMetrics(statuses, faults));
  } else {
    const page = await pages?.read(path);
    if (page) return send(response, 200, page.contentType, page.body);
    if (path === "/") return send(response, 200, "text/html;charset=utf-8", INDEX);
  }
  throw new Refusal(404, "there is no such page");
}

function send(response: ServerResponse, status: number, type: string, body: string | Uint8Array): void {
  response.writeHead(status, { "content-type": type, "content-length": Buffer.byteLength(body) }).end(body);
}
