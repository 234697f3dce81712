import {
  changeDeadLetters,
  createLogger,
  RangeSet,
  readDeadLetters,
  SHELVES,
  type Cause,
  type Selection,
  type Shelf,
} from "@millrace/core";
import { componentOf, letterViewOf } from "./event-view.ts";
import { findAgentState, type StateFlags } from "./find-agent.ts";
import type { SplitArguments } from "./java-arguments.ts";
import { createLogWriter } from "./log-output.ts";
import { print } from "./print.ts";

const ANSWER_TIMEOUT_MS = 60_000;
const END = Number.MAX_SAFE_INTEGER;

export interface DeadLetterFlags extends StateFlags {
  readonly all?: boolean;
}

export type DeadLetterAction = "list" | "show" | "replay" | "purge";

/** `ids` are such as `r7`, `u10-19`, `rejected` and `unrouted`. Returns the exit code. */
export async function runDeadLetters(
  action: DeadLetterAction,
  ids: readonly string[],
  flags: DeadLetterFlags,
  java: SplitArguments,
): Promise<number> {
  if (action === "purge" && ids.length === 0 && !flags.all)
    throw new Error("name the events to purge, or give --all");
  const selection = parseSelection(ids.length > 0 ? ids : SHELVES);
  const stateDirectory = await findAgentState(flags, java);
  const write = createLogWriter({ level: "warn", format: "text" });
  const letters = readDeadLetters(stateDirectory, createLogger(write, "dead letters"), selection);

  if (action === "list") return list(letters);
  if (action === "show")
    return (await show(letters)) > 0 || ids.length === 0 ? 0 : fail("there is no such event");
  if ((await letters.next()).done)
    return ids.length > 0 ? fail("there is no such event") : say("there are no dead letters");
  const { count, isRunning } = await changeDeadLetters(
    stateDirectory,
    { action, selection },
    write,
    ANSWER_TIMEOUT_MS,
  );
  if (count !== undefined) return say(`${action === "purge" ? "purged" : "replayed"} ${count} events`);
  return isRunning
    ? fail("the agent has not finished after a minute; it goes on, and its log will tell")
    : say("the agent is stopped, and will replay them at its next start");
}

function parseSelection(ids: readonly string[]): Selection {
  const ranges = { rejected: new RangeSet(), unrouted: new RangeSet() };
  for (const id of ids) {
    const [, letter, first, last = first] = /^([ru])(\d{1,15})(?:-\1?(\d{1,15}))?$/.exec(id) ?? [];
    const shelf = SHELVES.find((name) => name === id || name[0] === letter);
    if (!shelf) throw new Error(`${id} is not an id such as r7 or u10-19, nor "rejected" or "unrouted"`);
    ranges[shelf].add(Number(first ?? 0), last === undefined ? END : Number(last) + 1);
  }
  return { rejected: ranges.rejected.toJSON(), unrouted: ranges.unrouted.toJSON() };
}

/** One line for each run of events with the same cause. */
async function list(all: ReturnType<typeof readDeadLetters>): Promise<number> {
  let run: { shelf: Shelf; first: number; end: number; cause: Cause } | undefined;
  const flush = async () => {
    if (!run) return;
    const { shelf, first, end, cause } = run;
    const ids = `${shelf[0]}${first}${end - first > 1 ? `-${end - 1}` : ""}`;
    await print(
      [
        ids,
        end - first,
        new Date(cause.time).toISOString(),
        componentOf(cause),
        cause.reason.replace(/\p{Cc}/gu, " "),
      ].join("\t"),
    );
  };
  for await (const { shelf, first, batch, cause } of all) {
    const end = first + batch.length;
    if (!run) await print("IDS\tEVENTS\tSINCE\tFROM\tREASON");
    if (
      run?.shelf === shelf &&
      run.end === first &&
      run.cause.reason === cause.reason &&
      componentOf(run.cause) === componentOf(cause)
    ) {
      run.end = end;
    } else {
      await flush();
      run = { shelf, first, end, cause };
    }
  }
  await flush();
  return run ? 0 : say("there are no dead letters");
}

/** One JSON object for each event. Returns how many there were. */
async function show(all: ReturnType<typeof readDeadLetters>): Promise<number> {
  let count = 0;
  for await (const letters of all) {
    const { length } = letters.batch;
    await print(Array.from({ length }, (_, row) => JSON.stringify(letterViewOf(letters, row))).join("\n"));
    count += length;
  }
  return count;
}

function say(message: string): number {
  console.log(message);
  return 0;
}

function fail(message: string): never {
  throw new Error(message);
}
