import { STATUS_CODES } from "node:http";
import { rejectEvents, retryAfter } from "@millrace/core";
import type { Answer } from "@millrace/http-client";
import type { SinkConfig } from "./config.ts";

/** These blame what was sent. Any other failure is the destination's, or the config's, and may pass. */
const BLAMES_EVENTS = new Set([400, 413, 422]);
const SHORTEST_PAUSE_MS = 10;
const LONGEST_PAUSE_MS = 3_600_000;

/** The error that says what is to become of a request's events, or nothing if they are delivered. */
export function verdictOn(
  { status, retryAfter: pause }: Answer,
  events: number,
  config: SinkConfig,
): Error | undefined {
  const ruleIn = (rules: ReadonlyMap<string, boolean>) =>
    rules.get(String(status)) ?? rules.get(`${Math.floor(status / 100)}XX`);
  const isSuccess = status >= 200 && status < 300;
  const rollsBack =
    ruleIn(config["rollback.*"]) ?? (!isSuccess && (config.defaultRollback ?? !BLAMES_EVENTS.has(status)));
  if (!rollsBack && (isSuccess || (ruleIn(config["incrementMetrics.*"]) ?? config.defaultIncrementMetrics)))
    return undefined;

  // The rest of the URL, and the server's own words, may hold credentials.
  const answered = `${config.endpoint.host} answered ${status} ${STATUS_CODES[status] ?? ""}`.trim();
  if (!rollsBack) {
    const rows = BLAMES_EVENTS.has(status) ? undefined : Array.from({ length: events }, (_, row) => row);
    return rejectEvents(answered, { rows });
  }
  const message =
    status >= 300 && status < 400 ? `${answered}; redirects are not followed, so change endpoint` : answered;
  const pauseMs =
    millisecondsIn(pause) ?? ((ruleIn(config["backoff.*"]) ?? config.defaultBackoff) ? undefined : 0);
  if (pauseMs === undefined) return new Error(message);
  return retryAfter(Math.min(Math.max(pauseMs, SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS), message);
}

/** `Retry-After` is seconds or a date. One that asks for no wait leaves the usual back-off in place. */
function millisecondsIn(header = ""): number | undefined {
  const milliseconds = /^\d+$/.test(header) ? 1000 * Number(header) : Date.parse(header) - Date.now();
  return milliseconds > 0 ? milliseconds : undefined;
}
