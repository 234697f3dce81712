import type { AgentPlan, ChannelPlan } from "../config/plan.ts";
import type { Assembly } from "./assembly.ts";
import type { Monitor } from "./monitor.ts";

export interface Names {
  readonly sources: readonly string[];
  readonly channels: readonly string[];
  readonly sinks: readonly string[];
}

/** What it takes to get from the running components to a plan. One that is in `stop` and `start` is restarted. */
export interface Changes {
  readonly stop: Names;
  readonly start: Names;
  /** Channels that keep their events and their sources, and take new settings. */
  readonly reopen: readonly ChannelPlan[];
}

interface Part {
  readonly name: string;
  readonly fingerprint: string;
}

/** The channels in `toSave` are reopened even if they are the same, which puts their events on disk. */
export function changesBetween(
  running: Pick<Assembly, keyof Names>,
  plan: AgentPlan,
  toSave: readonly string[] = [],
): Changes {
  const reopen = plan.channels.filter((next) => {
    const current = running.channels.get(next.name);
    return (
      current &&
      (isOutdated(current, next) || toSave.includes(next.name)) &&
      current.monitor.state !== "failed" &&
      current.monitor.status().type === next.component.definition.type
    );
  });
  const isReopened = (name: string) => reopen.some((channel) => channel.name === name);
  const channels = outdated(running.channels, plan.channels, () => false).filter((name) => !isReopened(name));
  const stop: Names = {
    channels,
    sources: outdated(running.sources, plan.sources, (source) =>
      source.channels.some((name) => channels.includes(name)),
    ),
    sinks: outdated(
      running.sinks,
      plan.sinks,
      ({ channel }) => channels.includes(channel) || isReopened(channel),
    ),
  };
  const starting = (kind: keyof Names) =>
    plan[kind]
      .map(({ name }) => name)
      .filter((name) => !running[kind].has(name) || stop[kind].includes(name));
  return {
    stop,
    reopen,
    start: { sources: starting("sources"), channels: starting("channels"), sinks: starting("sinks") },
  };
}

function outdated<Plan extends Part>(
  running: ReadonlyMap<string, { plan: Plan; monitor: Monitor }>,
  planned: readonly Plan[],
  losesItsChannel: (plan: Plan) => boolean,
): string[] {
  return [...running.values()]
    .filter(
      (current) =>
        losesItsChannel(current.plan) ||
        isOutdated(
          current,
          planned.find(({ name }) => name === current.plan.name),
        ),
    )
    .map(({ plan }) => plan.name);
}

/** A reload also gives a component that stopped for good another start. */
function isOutdated({ plan, monitor }: { plan: Part; monitor: Monitor }, next: Part | undefined): boolean {
  return plan.fingerprint !== next?.fingerprint || monitor.state === "failed";
}
