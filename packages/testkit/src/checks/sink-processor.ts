import type { SinkAvailability } from "@millrace/core";
import type { CheckOptions } from "./options.ts";
import { checkRules } from "./rules.ts";

const STATES: readonly SinkAvailability[] = ["ready", "occupied", "down"];
const FAILURES = [1, 2, 10, 40, 2000];
/** A timer that is set further ahead fires at once. */
const LONGEST_REST_MS = 2 ** 31 - 1;

export interface SinkProcessorCheck extends CheckOptions {
  /** The group's sinks. By default `k1`, `k2` and `k3`. */
  readonly sinks?: readonly string[];
}

/** Resolves to the rules that a sink processor keeps, or throws a `ConformanceError` that names those it breaks. */
export function checkSinkProcessor(options: SinkProcessorCheck): Promise<string[]> {
  const { sinks = ["k1", "k2", "k3"] } = options;
  return checkRules("sink_processor", options, {
    "never stalls while a sink is ready": ({ component, context }) => {
      const processor = component.create({ ...context, sinks });
      for (const states of combinations(sinks.length).filter((all) => all.includes("ready"))) {
        const availabilityOf = (sink: string) => states[sinks.indexOf(sink)] ?? "down";
        const chosen = processor.choose(availabilityOf);
        // Waiting is sound only for a busy sink, since one that is down may never come back.
        if (chosen === undefined ? states.includes("occupied") : availabilityOf(chosen) !== "down") continue;
        const situation = sinks.map((sink) => `${sink} ${availabilityOf(sink)}`).join(", ");
        throw new Error(`it chose ${chosen ?? "none"} with ${situation}`);
      }
    },
    "rests a sink for a time that ends": ({ component, context }) => {
      const processor = component.create({ ...context, sinks });
      for (const sink of sinks) {
        for (const failures of FAILURES) {
          const restMs = processor.restMs?.(sink, failures) ?? 0;
          if (!(restMs >= 0 && restMs <= LONGEST_REST_MS))
            throw new Error(`it rests ${sink} for ${restMs} ms after ${failures} failures`);
        }
      }
    },
  });
}

function combinations(length: number): SinkAvailability[][] {
  if (length === 0) return [[]];
  return combinations(length - 1).flatMap((others) => STATES.map((state) => others.concat(state)));
}
