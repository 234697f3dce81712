import type { Batch } from "../events/batch.ts";

/** Events that another program left in a channel's place. The runtime puts them in the channel before any new ones. */
export interface Inheritance {
  /**
   * Whether there may be any for this channel to take. Throws, which keeps the channel shut, if it cannot yet.
   * `isConfigured` says whether the config gives a directory to some channel of this agent.
   */
  claim(isConfigured: (directory: string) => boolean): Promise<boolean>;
  /** Changes nothing, and needs no claim. Damage is logged as an error. */
  survey(signal: AbortSignal): Promise<InheritedEvents>;
}

export interface InheritedEvents {
  /** Where they are, as in "taking over 5 events from DESCRIPTION". */
  readonly description: string;
  /** How many lie past the recorded position. */
  readonly length: number;
  /** Those events. Each batch has an origin that is the same after a restart, so the channel drops a repeat. */
  batches(): AsyncIterable<Batch>;
  /** Called now and then with the position up to which the channel has them, and at the end with Infinity. */
  record(position: number): Promise<void>;
}
