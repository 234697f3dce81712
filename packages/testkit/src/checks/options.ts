import type { Plugin } from "@millrace/core";

export type Awaitable<T> = Promise<T> | T;

/** What a test's own functions are given. Each rule is tried in a new one. */
export interface Sandbox {
  /** An empty directory, which is removed afterwards. */
  readonly directory: string;
  /** A free port on loopback. */
  readonly port: number;
  /** What was logged so far, each line as `level component: message`. */
  readonly logs: readonly string[];
  /** Runs `cleanUp` once the component has stopped, such as to close a server that `config` started. */
  readonly defer: (cleanUp: () => unknown) => void;
}

/** A component's keys as a config file would give them, without their prefix. */
export type Keys = Readonly<Record<string, string | number | boolean>>;

export interface CheckOptions {
  /** Leave it out for one of core's stock components. */
  readonly plugin?: Plugin;
  readonly type: string;
  readonly config?: Keys | ((sandbox: Sandbox) => Awaitable<Keys>);
  /** Other plugins that the config names, such as a serializer's. */
  readonly plugins?: readonly Plugin[];
  /** How long any one step may take before it counts as hanging. By default, 10 seconds. */
  readonly timeoutMs?: number;
}
