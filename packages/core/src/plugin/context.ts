import type { Configured, Kind, Kinds } from "./define.ts";

/** What a component may store: it goes through `JSON.stringify`. */
export type Json =
  | string
  | number
  | boolean
  | null
  | readonly Json[]
  | { readonly [key: string]: Json | undefined };

export type LogLevel = "debug" | "info" | "warn" | "error";

/** Where an agent's log lines go. `component` is such as `sink k1`. */
export interface LogWriter {
  (level: LogLevel, component: string, message: string): void;
  /** Resolves once the lines so far are written out, and rejects if one since the last call could not be. */
  flush?(): Promise<void>;
}

export interface Logger extends Readonly<Record<LogLevel, (message: string) => void>> {
  /** For a component whose lines are its output. See `LogWriter.flush`. */
  flush?(): Promise<void> | undefined;
}

/** What every component is given. One that is nested in another shares its host's. */
export interface Context {
  /** The name that the config gives the source, channel, sink or sink group. */
  readonly name: string;
  readonly log: Logger;
  /** This component's own place for state. It may not exist yet. */
  readonly stateDirectory: string;
  /** Adds to one of the component's counters, which is created on first use. */
  count(this: void, counter: string, amount?: number): void;
  /** Creates a component that a `field.component` of the config named. */
  create<Instance>(this: void, component: Configured<Instance, Context>): Instance;
  /** Loads and creates another plugin's component by its type name, with these config keys. */
  resolve<K extends Kind>(
    this: void,
    kind: K,
    type: string,
    keys?: Readonly<Record<string, string>>,
  ): Promise<Kinds[K]["instance"]>;
}
