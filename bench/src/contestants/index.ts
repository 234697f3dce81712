import type { Contestant } from "./contestant.ts";
import { fluentBit } from "./fluent-bit.ts";
import { flumeTuned, flumeUntuned } from "./flume.ts";
import { millrace } from "./millrace.ts";
import { rsyslog } from "./rsyslog.ts";

export const contestants = [millrace, fluentBit, flumeTuned, flumeUntuned, rsyslog];

/** Those named, which must all be installed; or else Millrace and every installed peer. */
export function findContestants(ids?: string[]): Map<Contestant, string> {
  const versions = new Map<Contestant, string>();
  for (const contestant of contestants.filter(({ id }) => ids?.includes(id) ?? true)) {
    const version = contestant.version();
    const missing = `${contestant.id} was not found: ${contestant.installHint}.`;
    if (version) versions.set(contestant, version);
    else if (ids || contestant === millrace) throw new Error(missing);
    else console.error(missing);
  }
  return versions;
}
