import { isDeepStrictEqual } from "node:util";
import { Batch, type EventInput, type Interceptor } from "@millrace/core";
import { AWKWARD_EVENTS, fingerprintsOf } from "./awkward-events.ts";
import type { CheckOptions } from "./options.ts";
import { checkRules } from "./rules.ts";
import type { Trial } from "./trial.ts";

const EVENTS = 60;
const STREAM = "checked";

export interface InterceptorCheck extends CheckOptions {
  /** Makes the nth event, of the sort that the interceptor is for. By default, `text` is the body. */
  readonly event?: (text: string, index: number) => EventInput;
  /** It drops some events on purpose. */
  readonly filters?: boolean;
}

/** Events are known by their position in the stream, whatever becomes of their bodies. */
interface Outcome {
  readonly passed: number[];
  readonly rejected: number[];
  /** The names of each passed event's headers. Their values, like bodies, may depend on the time or on chance. */
  readonly headers: string[][];
}

/** Resolves to the rules that an interceptor keeps, or throws a `ConformanceError` that names those it breaks. */
export function checkInterceptor(options: InterceptorCheck): Promise<string[]> {
  const { event = (body) => ({ body }), filters = false } = options;
  const ordinary = (trial: Trial<"interceptor">) =>
    trial.events.next(EVENTS).map((text, index) => event(text, index));

  return checkRules("interceptor", options, {
    "accounts for every event": async (trial) => {
      const batch = streamOf(ordinary(trial));
      const outcome = intercept(await started(trial), [batch]);
      if (outcome.passed.length === 0)
        throw new Error("it passed no event; give `event` some that it passes");
      if (!filters) account(batch, outcome);
    },
    "leaves its input as it was": async (trial) => {
      const batch = streamOf(ordinary(trial));
      const before = fingerprintsOf(batch);
      intercept(await started(trial), [batch]);
      if (!isDeepStrictEqual(fingerprintsOf(batch), before)) throw new Error("it changed the batch in place");
    },
    "treats events alike however they are batched": async (trial) => {
      const batch = streamOf(ordinary(trial));
      const whole = intercept(await started(trial), [batch]);
      for (const size of [1, 7]) {
        if (!isDeepStrictEqual(intercept(await started(trial), partsOf(batch, size)), whole))
          throw new Error(`in batches of ${size}, it passed other events or set other headers`);
      }
    },
    "goes on after awkward events and a new start": async (trial) => {
      const batch = streamOf(ordinary(trial));
      const interceptor = await started(trial);
      for (const awkward of AWKWARD_EVENTS) {
        try {
          interceptor.intercept(streamOf([awkward]), () => {});
        } catch {
          // A throw is allowed: the event is dead-lettered.
        }
      }
      await trial.step("a second start", () => interceptor.start?.());
      const { passed } = intercept(interceptor, [batch]);
      if (!isDeepStrictEqual(passed, intercept(await started(trial), [batch]).passed))
        throw new Error("it passed other events than a new instance does");
    },
  });
}

async function started(trial: Trial<"interceptor">): Promise<Interceptor> {
  const interceptor = trial.component.create(trial.context);
  await trial.step("start", () => interceptor.start?.());
  return interceptor;
}

/** A batch in which the nth event ends at position n, counted from 1. */
function streamOf(events: readonly EventInput[]): Batch {
  const ends = Float64Array.from(events, (_, row) => row + 1);
  return Batch.from(events).withOrigin({ stream: STREAM, from: 0, to: events.length, ends });
}

function partsOf(batch: Batch, size: number): Batch[] {
  const length = Math.ceil(batch.length / size);
  return Array.from({ length }, (_, part) => batch.slice(part * size, (part + 1) * size));
}

function intercept(interceptor: Interceptor, batches: readonly Batch[]): Outcome {
  const outcome: Outcome = { passed: [], rejected: [], headers: [] };
  for (const batch of batches) {
    const { from, to, ends } = batch.origin!;
    const rows: number[] = [];
    let output: Batch;
    try {
      output = interceptor.intercept(batch, (rejected) => rows.push(...rejected));
    } catch (cause) {
      throw new Error("it threw on the test's events", { cause });
    }
    const { origin } = output;
    if (output.length > 0 && (origin?.stream !== STREAM || origin.from !== from || origin.to !== to))
      throw new Error(
        "its result has lost the origin; derive it from the batch with select, filter or with…",
      );
    if (rows.some((row) => ends[row] === undefined)) throw new Error("it rejected a row that does not exist");
    outcome.passed.push(...(origin?.ends ?? []));
    outcome.rejected.push(...rows.map((row) => ends[row]!).toSorted((a, b) => a - b));
    outcome.headers.push(...Array.from(output, ({ headers }) => Object.keys(headers).toSorted()));
  }
  const { passed, rejected } = outcome;
  if (passed.some((end, row) => row > 0 && end < passed[row - 1]!)) throw new Error("it reordered events");
  if (rejected.some((end) => passed.includes(end))) throw new Error("it passed an event that it rejected");
  return outcome;
}

function account({ length }: Batch, { passed, rejected }: Outcome): void {
  const dropped = length - new Set([...passed, ...rejected]).size;
  if (dropped > 0)
    throw new Error(`it dropped ${dropped} of ${length} events; if it means to, set \`filters\``);
}
