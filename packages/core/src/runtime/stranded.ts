import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { AgentPlan } from "../config/plan.ts";
import { backlogAt, readPlaces } from "../delivery/channel-places.ts";
import type { Logger } from "../plugin/context.ts";
import { stateDirectoryOf } from "./context.ts";

/** The paths that a plan's channels use. */
export function claimedPaths({ channels }: AgentPlan): string[] {
  return channels.flatMap(({ component: { definition, config } }) =>
    Object.values(definition.claims?.(config) ?? {}).flatMap((paths) => paths ?? []),
  );
}

/** Warns of events in channels that the plan no longer has. Which sink should get them is not ours to guess. */
export async function reportStranded(plan: AgentPlan, stateDirectory: string, log: Logger): Promise<void> {
  const claimed = claimedPaths(plan);
  const inUse = plan.channels.map(({ name }) => stateDirectoryOf(stateDirectory, "channel", name));
  for (const entry of await readdir(stateDirectory)) {
    if (!entry.startsWith("channel-") || inUse.includes(join(stateDirectory, entry))) continue;
    const name = decodeURIComponent(entry.slice("channel-".length));
    for (const place of await readPlaces(join(stateDirectory, entry))) {
      const events = place.directories.some((directory) => claimed.includes(directory))
        ? 0
        : await backlogAt(place, log);
      if (events === 0) continue;
      log.warn(
        `the channel ${name} is no longer in the config, but holds ${events} events in ${place.directories.join(", ")}; a channel of that name with a sink delivers them`,
      );
    }
  }
}
