import type { Context } from "./context.ts";

/** Supplies values, usually secrets, for `${name['KEY']}` in a config. */
export interface ConfigFilter {
  /** Undefined if it has no such key. An error's message must not hold the value. */
  lookUp(key: string): Promise<string | undefined> | string | undefined;
}

/** A filter runs before the agent does, and so has no state, log or counters. */
export interface ConfigFilterContext extends Pick<Context, "name"> {
  readonly env: Readonly<Record<string, string | undefined>>;
}
