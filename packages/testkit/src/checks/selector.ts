import { Batch, type EventInput, type Route, type Selector } from "@millrace/core";
import { AWKWARD_EVENTS, fingerprintsOf } from "./awkward-events.ts";
import type { CheckOptions } from "./options.ts";
import { checkRules } from "./rules.ts";
import type { Trial } from "./trial.ts";

const EVENTS = 60;

export interface SelectorCheck extends CheckOptions {
  /** The source's channels. By default `c1`, `c2` and `c3`. */
  readonly channels?: readonly string[];
  /** Makes the nth event, whose body must contain `text`. By default, `text` is the body. */
  readonly event?: (text: string, index: number) => EventInput;
}

/** Resolves to the rules that a selector keeps, or throws a `ConformanceError` that names those it breaks. */
export function checkSelector(options: SelectorCheck): Promise<string[]> {
  const { channels = ["c1", "c2", "c3"], event = (body) => ({ body }) } = options;
  const route = (trial: Trial<"selector">) => {
    const selector = trial.component.create({ ...trial.context, channels });
    const events = trial.events.next(EVENTS).map((text, index) => event(text, index));
    const batch = Batch.from([...events, ...AWKWARD_EVENTS]);
    return { selector, given: fingerprintsOf(batch), ...selector.route(batch) };
  };

  return checkRules("selector", options, {
    "routes every event or gives it as unrouted": (trial) => {
      const { given, routes, unrouted } = route(trial);
      const routed = new Set(routes.flatMap(({ batch }) => fingerprintsOf(batch)));
      const left = unrouted ? fingerprintsOf(unrouted.batch) : [];
      if (left.some((one) => routed.has(one))) throw new Error("it gave a routed event as unrouted");
      const lost = given.filter((one) => !routed.has(one) && !left.includes(one));
      if (lost.length > 0) throw new Error(`${lost.length} of ${given.length} events were lost or changed`);
    },
    "gives a channel each event once and in order": (trial) => {
      const { selector, given, routes } = route(trial);
      for (const { channel, batch } of routes) {
        const numbers = trial.events.numbersIn(fingerprintsOf(batch));
        if (numbers.some((number, row) => row > 0 && number < numbers[row - 1]!))
          throw new Error(`it reordered the events for ${channel}`);
      }
      for (const channel of channels) {
        const taken = routes.flatMap((to) => (to.channel === channel ? fingerprintsOf(to.batch) : []));
        if (new Set(taken).size < taken.length) throw new Error(`it gave ${channel} an event twice`);
        if (selector.replicates && taken.length < given.length)
          throw new Error(`it says that it replicates, and gave ${channel} only some events`);
      }
    },
    "routes only as it declares": (trial) => {
      const { selector, routes } = route(trial);
      const unknown = [...selector.required, ...selector.optional].find((name) => !channels.includes(name));
      if (unknown !== undefined)
        throw new Error(`it declares ${unknown}, which is not a channel of its source`);
      for (const one of routes) requireDeclared(selector, one);
    },
  });
}

function requireDeclared(selector: Selector, { channel, optional }: Route): void {
  const list = optional ? "optional" : "required";
  if (!selector[list].includes(channel)) throw new Error(`it routed to ${channel}, which \`${list}\` lacks`);
}
