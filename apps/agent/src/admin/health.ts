import type { Agent, ComponentStatus, Fault } from "@millrace/core";

/** A channel that holds events and has delivered none for so long is stuck, and a sink's call that long hangs. */
const STUCK_MS = 10_000;

type Watched = Pick<Agent, "plan" | "sinceReloadMs">;

/**
 * Each component that is down or stuck, and why. A channel that is full and still draining is only busy.
 * Sinks come first, since what is upstream usually suffers from their fault.
 */
export function faultsOf(statuses: readonly ComponentStatus[], agent: Watched): Fault[] {
  return statuses.toReversed().flatMap((status) => {
    const cause = causeOf(status, agent);
    return cause === undefined ? [] : [{ kind: status.kind, name: status.name, cause }];
  });
}

function causeOf(status: ComponentStatus, { plan, sinceReloadMs }: Watched): string | undefined {
  const { kind, name, state, lastError, busy, waits, counters } = status;
  if (state === "failing") return `${lastError?.message}; retrying`;
  if (state === "failed") return `${lastError?.message}; stopped for good`;
  if (busy && busy.ms >= STUCK_MS) return `${busy.with} has taken ${secondsOf(busy.ms)} s so far`;
  if (kind === "store")
    return state === "full" ? "at its cap, so rejected events wait; replay or purge them" : undefined;
  if (state === "starting" || state === "stopped") {
    // A reload stops and starts components on purpose.
    if (sinceReloadMs < STUCK_MS) return undefined;
    return state === "starting" ? "has not started yet" : "is stopped";
  }
  if (!waits || waits.stalledMs < STUCK_MS) return undefined;
  const sinks = plan.sinks.filter(({ channel }) => channel === name).map((sink) => `sink ${sink.name}`);
  const blame = sinks.length > 0 ? `waiting for ${sinks.join(" or ")}` : "it has no sink";
  return `holds ${counters["ChannelSize"]} events and has delivered none for ${secondsOf(waits.stalledMs)} s; ${blame}`;
}

function secondsOf(ms: number): number {
  return Math.floor(ms / 1000);
}
