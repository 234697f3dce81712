import { buffer } from "node:stream/consumers";
import {
  Batch,
  batchesFrom,
  Column,
  describeError,
  errorCode,
  formatProblem,
  loadConfig,
  redact,
  Rehearsal,
} from "@millrace/core";
import type { AgentPlan, EventInput, Outcome, Registry } from "@millrace/core";
import { openConfig, type ProviderFlags } from "./config-source.ts";
import { maskedEvent, printable, viewOf } from "./event-view.ts";
import { Expectation } from "./expectation.ts";
import type { SplitArguments } from "./java-arguments.ts";
import { parseJsonLines } from "./json-lines.ts";
import { createLogWriter } from "./log-output.ts";
import { findInstalledPlugins } from "./plugin-folders.ts";
import { print } from "./print.ts";

const LARGEST_SAMPLE_BYTES = 256 * 1024 * 1024;
/** With more, their objects outlive the small young generation, and collecting them takes half the time. */
const ROWS_AT_A_TIME = 100;

export interface TestFlags extends ProviderFlags {
  readonly source?: string;
  readonly path?: string;
  readonly events?: boolean;
  readonly expect?: string;
  /** Milliseconds since 1970. */
  readonly now: number;
  readonly pluginsPath?: string;
}

/** Shows what a config would do with standard input, and returns 1 if that is not what was expected. */
export async function runTest(flags: TestFlags, java: SplitArguments): Promise<number> {
  const registry = findInstalledPlugins(flags.pluginsPath);
  const plan = await planOf(flags, registry, java);
  const source = plan.sources.find(
    ({ name }, _, all) => name === flags.source || (!flags.source && all.length === 1),
  );
  if (!source) throw new Error(`--source must be one of ${plan.sources.map(({ name }) => name).join(", ")}`);
  const expectation = flags.expect === undefined ? undefined : await Expectation.read(flags.expect);
  const sample = await readSample();

  // With a clock that stands still, time stamps and file names are the same in every run.
  Date.now = () => flags.now;
  const mask = (text: string) => redact(text, plan.secrets);
  const write = createLogWriter({ level: "warn", format: "text" });
  try {
    const rehearsal = new Rehearsal(plan, source, registry, (level, component, message) =>
      write(level, component, mask(message)),
    );
    const batches = flags.events
      ? eventsOf(sample)
      : ((await rehearsal.parse(sample, flags.path)) ?? [linesOf(sample)]);
    for await (const outcomes of rehearsal.follow(inPortions(batches))) {
      const lines = outcomes.map((outcome) =>
        JSON.stringify(describe(plan.secrets.size > 0 ? masked(outcome, mask) : outcome)),
      );
      if (expectation) for (const line of lines) expectation.compare(line);
      else if (lines.length > 0) await print(lines.map(printable).join("\n"));
    }
  } catch (error) {
    throw errorCode(error) === "EPIPE" ? error : new Error(mask(describeError(error)));
  }
  const { isMet, report } = expectation?.finish() ?? { isMet: true, report: [] };
  for (const line of report) await print(printable(line));
  return isMet ? 0 : 1;
}

async function planOf(flags: TestFlags, registry: Registry, { system }: SplitArguments): Promise<AgentPlan> {
  const files = await (await openConfig(flags)).read();
  const { plan, problems } = await loadConfig({
    files,
    name: flags.name,
    registry,
    env: process.env,
    system,
  });
  for (const problem of problems) console.error(formatProblem(problem));
  if (!plan) throw new Error("the config has errors");
  return plan;
}

async function readSample(): Promise<Buffer> {
  if (process.stdin.isTTY) console.error("Type the sample, and end it with Ctrl-D.");
  async function* limited() {
    let bytes = 0;
    for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
      if ((bytes += chunk.length) > LARGEST_SAMPLE_BYTES)
        throw new Error("the sample is larger than 256 MiB");
      yield chunk;
    }
  }
  return buffer(limited());
}

/** For a source whose clients send whole events. */
function linesOf(sample: Buffer): Batch {
  const lines = sample
    .toString("latin1")
    .replace(/^\xef\xbb\xbf/, "")
    .split(/\r?\n/);
  if (lines.at(-1) === "") lines.pop();
  return new Batch(Column.from(lines.map((line) => Buffer.from(line, "latin1"))));
}

function eventsOf(sample: Buffer): Batch[] {
  const events = parseJsonLines(sample, "the sample").map(({ value, place }): EventInput => {
    const { headers = {}, body, bodyBase64 } = Object(value) as Record<string, unknown>;
    const bytes = typeof bodyBase64 === "string" ? Buffer.from(bodyBase64, "base64") : undefined;
    const entries = Object.entries(Object(headers) as object);
    const areHeaders =
      typeof headers === "object" &&
      !Array.isArray(headers) &&
      entries.every(([, text]) => typeof text === "string");
    if ((!bytes && typeof body !== "string") || !areHeaders)
      throw new Error(`${place}: an event must be such as {"headers":{"name":"text"},"body":"text"}`);
    return { headers: new Map(entries), body: bytes ?? (body as string) };
  });
  return batchesFrom(events);
}

function* inPortions(batches: readonly Batch[]): Generator<Batch> {
  for (const batch of batches)
    for (let row = 0; row < batch.length; row += ROWS_AT_A_TIME) yield batch.slice(row, row + ROWS_AT_A_TIME);
}

function masked(outcome: Outcome, mask: (text: string) => string): Outcome {
  const event = maskedEvent(outcome.event, mask);
  if ("filteredBy" in outcome) return { ...outcome, event };
  if ("deadLetter" in outcome) return { event, deadLetter: mask(outcome.deadLetter) };
  const destinations = new Map(Array.from(outcome.destinations, ([sink, path]) => [sink, mask(path)]));
  return { ...outcome, event, destinations };
}

/** It spreads no object, which would take most of a long sample's time. */
function describe(outcome: Outcome): object {
  const view = viewOf(outcome.event);
  if ("filteredBy" in outcome) return Object.assign(view, { filteredBy: outcome.filteredBy });
  if ("deadLetter" in outcome) return Object.assign(view, { deadLetter: outcome.deadLetter });
  const { channels, destinations } = outcome;
  return Object.assign(view, {
    channels,
    paths: destinations.size > 0 ? Object.fromEntries(destinations) : undefined,
  });
}
