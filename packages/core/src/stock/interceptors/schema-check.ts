import type { z } from "zod";
import { describeError } from "../../plugin/errors.ts";

/** A check of several keys together. What `check` throws is reported against `key`. */
export function blaming<Config>(key: keyof Config & string, check: (config: Config) => unknown) {
  return ({ value, issues }: z.core.ParsePayload<Config>): void => {
    try {
      check(value);
    } catch (error) {
      issues.push({ code: "custom", message: describeError(error), input: value[key], path: [key] });
    }
  };
}
