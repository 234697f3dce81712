import type { Context } from "./context.ts";

/** Holds the configs of agents, by their names, somewhere other than in files. It connects when first asked. */
export interface ConfigProvider {
  /**
   * Names the place of an agent's config, with no secret in it. The agent's state is known by this, so it should not
   * change when a server is added or replaced.
   */
  placeOf(agent: string): string;
  /** Undefined if the agent has none. Throws, within some seconds, if it cannot tell. */
  read(agent: string): Promise<Uint8Array | undefined>;
  /** Creates or replaces a config, whole or not at all. */
  write?(agent: string, content: Uint8Array): Promise<void>;
  /**
   * Until `close`, calls `onChange` whenever the config may have changed: also once the watch is in place, and after
   * each outage. A provider without it is polled.
   */
  watch?(agent: string, onChange: () => void): void;
  /** May be called at any time, and again. */
  close(): Promise<void>;
}

/** A provider runs before the agent does, and so has no state or counters. */
export type ConfigProviderContext = Pick<Context, "log">;
