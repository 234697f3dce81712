import { createInterface } from "node:readline";
import type { EventView, FlowView, TapPlace } from "@millrace/core";
import { AdminClient } from "./admin/client.ts";
import { printable } from "./event-view.ts";
import type { StateFlags } from "./find-agent.ts";
import type { SplitArguments } from "./java-arguments.ts";
import { print } from "./print.ts";

export interface TapFlags extends StateFlags {
  readonly rate: number;
  readonly count?: number;
  readonly input?: boolean;
  readonly json?: boolean;
}

/** Prints a sample of the events that pass a component, until `count` or the agent's stop. */
export async function tap(component: string, flags: TapFlags, java: SplitArguments): Promise<void> {
  const client = await AdminClient.find(flags, java);
  const { place, name } = choose(await client.flow(), component);
  if (flags.input && place !== "source")
    throw new Error(`--input is for a source, and ${name} is a ${place}`);
  const query = new URLSearchParams({ place: flags.input ? "input" : place, name, rate: String(flags.rate) });
  const response = await client.open(`/api/tap?${query.toString()}`);
  console.error(`showing up to ${flags.rate} events a second at ${place} ${name}`);

  let left = flags.count ?? Infinity;
  try {
    for await (const line of createInterface(response)) {
      await print(printable(flags.json ? line : describe(JSON.parse(line) as EventView)));
      if (--left <= 0) return;
    }
  } catch (error) {
    if (!response.errored) throw error;
  }
  throw new Error("the agent has stopped");
}

/** `component` is a name, or where two kinds share it, such as `sink.k1`. */
function choose({ components }: FlowView, component: string): { place: TapPlace; name: string } {
  const all = components.flatMap(({ kind, name }) => (kind === "store" ? [] : [{ place: kind, name }]));
  const matching = all.filter(({ place, name }) => [name, `${place}.${name}`].includes(component));
  if (matching.length === 1) return matching[0]!;
  const choices = (matching.length > 1 ? matching : all).map(({ place, name }) => `${place}.${name}`);
  throw new Error(`${component} must be one of ${choices.join(", ")}`);
}

function describe({ headers, body, bodyBase64, cutFrom }: EventView): string {
  const pairs = Object.entries(headers).map(([name, value]) => `${name}=${value}`);
  return `{${pairs.join(", ")}} ${body ?? `base64:${bodyBase64}`}${cutFrom ? `… (${cutFrom} bytes)` : ""}`;
}
