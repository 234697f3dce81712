import type { Agent, AgentPlan, ComponentKind, ComponentStatus, FlowView, Outline } from "@millrace/core";
import { faultsOf } from "./health.ts";

const SAMPLE_MS = 1000;
const MOST_SAMPLES = 120;
const MOST_INPUTS = 10;

/** For each kind, the counters of the events that it has handled, and of those that it holds. */
const COUNTERS: Record<ComponentKind, { readonly passed?: string; readonly held?: string }> = {
  source: { passed: "EventReceivedCount" },
  channel: { passed: "EventTakeSuccessCount", held: "ChannelSize" },
  sink: { passed: "EventDrainSuccessCount" },
  store: { held: "EventCount" },
};

interface Track {
  readonly passed: number;
  readonly rates: readonly number[];
  readonly sizes: readonly number[];
}

/** Samples an agent's counters each second, so that whoever looks gets rates and their recent past at once. */
export class FlowHistory {
  readonly #agent: Agent;
  readonly #timer = setInterval(() => this.#sample(), SAMPLE_MS).unref();
  #tracks = new Map<string, Track>();
  #sampledAt = performance.now();

  constructor(agent: Agent) {
    this.#agent = agent;
  }

  view(): FlowView {
    const { plan } = this.#agent;
    const statuses = this.#agent.status();
    const faults = faultsOf(statuses, this.#agent);
    const components = statuses.map((status) => {
      const { rates = [], sizes = [] } = this.#tracks.get(keyOf(status)) ?? {};
      const fault = faults.find((candidate) => keyOf(candidate) === keyOf(status))?.cause;
      return { ...status, unreadBytes: furthestBehind(status), fault, history: { rates, sizes } };
    });
    return { agent: plan.name, outline: outlineOf(plan), components };
  }

  close(): void {
    clearInterval(this.#timer);
  }

  #sample(): void {
    const seconds = (performance.now() - this.#sampledAt) / 1000;
    this.#sampledAt = performance.now();
    const next = (status: ComponentStatus): [string, Track] => {
      const valueOf = (counter = "") => status.counters[counter] ?? 0;
      const passed = valueOf(COUNTERS[status.kind].passed);
      const { passed: before = 0, rates = [], sizes = [] } = this.#tracks.get(keyOf(status)) ?? {};
      // A component that a reload replaced counts from zero again.
      const rate = (passed >= before ? passed - before : passed) / seconds;
      return [
        keyOf(status),
        {
          passed,
          rates: [...rates, Math.round(10 * rate) / 10].slice(-MOST_SAMPLES),
          sizes: [...sizes, valueOf(COUNTERS[status.kind].held)].slice(-MOST_SAMPLES),
        },
      ];
    };
    this.#tracks = new Map(this.#agent.status().map(next));
  }
}

function keyOf({ kind, name }: Pick<ComponentStatus, "kind" | "name">): string {
  return `${kind} ${name}`;
}

/** A source may follow many thousands of files, so the rest are summed. */
function furthestBehind({ unreadBytes = {} }: ComponentStatus): Record<string, number> {
  const behind = Object.entries(unreadBytes).filter(([, bytes]) => bytes > 0);
  const others = behind.sort((a, b) => b[1] - a[1]).splice(MOST_INPUTS);
  if (others.length > 0)
    behind.push([`${others.length} more`, others.reduce((sum, [, bytes]) => sum + bytes, 0)]);
  return Object.fromEntries(behind);
}

function outlineOf({ sources, channels, sinks, groups }: AgentPlan): Outline {
  return {
    sources: sources.map(({ name, component, channels, interceptors, selector }) => ({
      name,
      type: component.definition.type,
      channels,
      interceptors: Array.from(interceptors.values(), ({ definition }) => definition.type),
      selector: selector.definition.type === "replicating" ? undefined : selector.definition.type,
    })),
    channels: channels.map(({ name, component }) => ({ name, type: component.definition.type })),
    sinks: sinks.map(({ name, component, channel }) => ({ name, type: component.definition.type, channel })),
    groups: groups.map(({ name, sinks, processor }) => ({ name, type: processor.definition.type, sinks })),
  };
}
