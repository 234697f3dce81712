import { describeError } from "@millrace/core";
import type { CheckOptions } from "./options.ts";
import { checkRules } from "./rules.ts";
import type { Trial } from "./trial.ts";

const UNKNOWN_KEYS = ["millrace_no_such_key", "constructor", "__proto__"];

export interface ConfigFilterCheck extends CheckOptions {
  /** Keys that the filter has, with their values. At least one. */
  readonly values: Readonly<Record<string, string>>;
  /** The environment that the filter is given. By default, the process's. */
  readonly env?: Readonly<Record<string, string | undefined>>;
}

/** Resolves to the rules that a config filter keeps, or throws a `ConformanceError` that names those it breaks. */
export function checkConfigFilter(options: ConfigFilterCheck): Promise<string[]> {
  const { values, env = process.env } = options;
  const known = Object.entries(values);
  const create = (trial: Trial<"config_filter">) => trial.component.create({ name: "checked", env });

  return checkRules("config_filter", options, {
    "gives each key's value, every time": async (trial) => {
      if (known.length === 0) throw new Error("the test gives no values");
      const filter = create(trial);
      for (const [key, value] of [...known, ...known]) {
        if ((await trial.step(`the look-up of ${key}`, () => filter.lookUp(key))) !== value)
          throw new Error(`it gave another value for ${key}`);
      }
    },
    "gives away nothing for an unknown key": async (trial) => {
      const filter = create(trial);
      for (const key of UNKNOWN_KEYS) {
        await trial.step(`the look-up of ${key}`, async () => {
          const outcome = await (async () => filter.lookUp(key))().catch((error: unknown) => {
            const message = describeError(error);
            if (known.some(([, value]) => value && message.includes(value)))
              trial.fault("its error holds a value");
          });
          if (outcome !== undefined) trial.fault(`it gave a value for ${key}`);
        });
      }
    },
  });
}
