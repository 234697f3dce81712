import type { ComponentStatus, Fault, Waits } from "@millrace/core";
import { METRIC_OF_COUNTER, otherCounter, type Metric } from "./prometheus-names.ts";

const HEALTHY = { name: "healthy", help: "1 if /health passes." };
const COMPONENT_HEALTHY = { name: "component_healthy", help: "0 if the component is down or stuck." };
const UNREAD = { name: "source_unread_bytes", help: "What the source has yet to read of an input." };
const OLDEST = { name: "channel_oldest_event_age_seconds", help: "How long the oldest event has waited." };
const LATENCY = { name: "channel_delivery_latency_seconds", help: "From an event's put to its delivery." };

type Labels = Readonly<Record<string, string>>;

/** The agent's figures in Prometheus' text format. */
export function prometheusMetrics(statuses: readonly ComponentStatus[], faults: readonly Fault[]): string {
  const page = new Exposition();
  page.add(HEALTHY, {}, Number(faults.length === 0));
  for (const { kind, name, type, counters, waits, unreadBytes = {} } of statuses) {
    const labels = { kind, component: name, type };
    page.add(COMPONENT_HEALTHY, labels, Number(!faults.some((at) => at.kind === kind && at.name === name)));
    for (const [counter, value] of Object.entries(counters)) {
      const metric = METRIC_OF_COUNTER.get(counter);
      if (metric !== null) page.add(metric ?? otherCounter(counter), labels, value);
    }
    for (const [input, bytes] of Object.entries(unreadBytes)) page.add(UNREAD, { ...labels, input }, bytes);
    if (waits) addWaits(page, labels, waits);
  }
  return page.toString();
}

function addWaits(page: Exposition, labels: Labels, { oldestMs, latency }: Waits): void {
  page.add(OLDEST, labels, oldestMs / 1000);
  for (const { atMostMs, count } of [...latency.buckets, { atMostMs: Infinity, count: latency.count }])
    page.add(LATENCY, { ...labels, le: numberText(atMostMs / 1000) }, count, "_bucket");
  page.add(LATENCY, labels, latency.sumMs / 1000, "_sum");
  page.add(LATENCY, labels, latency.count, "_count");
}

/** Keeps each metric's samples together, under one heading. */
class Exposition {
  readonly #lines = new Map<string, string[]>();

  /** Only a histogram's samples have a `suffix`. */
  add({ name, help, labels: own, scale = 1 }: Metric, labels: Labels, value: number, suffix = ""): void {
    const type = suffix ? "histogram" : name.endsWith("_total") ? "counter" : "gauge";
    const lines = this.#lines.get(name) ?? [
      `# HELP millrace_${name} ${help}`,
      `# TYPE millrace_${name} ${type}`,
    ];
    const pairs = Object.entries({ ...labels, ...own }).map(([key, text]) => `${key}="${escaped(text)}"`);
    lines.push(
      `millrace_${name}${suffix}${pairs.length > 0 ? `{${pairs.join()}}` : ""} ${numberText(value * scale)}`,
    );
    this.#lines.set(name, lines);
  }

  toString(): string {
    return `${[...this.#lines.values()].flat().join("\n")}\n`;
  }
}

function escaped(text: string): string {
  return text.replace(/[\\"]/g, "\\$&").replaceAll("\n", "\\n");
}

function numberText(value: number): string {
  return value === Infinity ? "+Inf" : String(value);
}
