// A plugin of the kind `admin_pages` and the type `console` is served at `/` of the agent's admin listener. The pages
// are public and hold no data: they fetch it from the listener's API, which answers with the types below.

import type { Outline } from "../config/plan.ts";
import type { ComponentKind, ComponentStatus } from "../runtime/monitor.ts";

export interface AdminPages {
  /** `path` starts with a slash, and is whatever a stranger asked for. */
  read(path: string): Promise<{ readonly contentType: string; readonly body: Uint8Array } | undefined>;
}

/** Why an agent is not healthy. */
export interface Fault {
  readonly kind: ComponentKind;
  readonly name: string;
  readonly cause: string;
}

export interface ComponentView extends ComponentStatus {
  readonly fault: string | undefined;
  /** For each of the last seconds, oldest first: the events that it passed on, and how many it held. */
  readonly history: { readonly rates: readonly number[]; readonly sizes: readonly number[] };
}

/** The answer of `/api/flow`. */
export interface FlowView {
  readonly agent: string;
  readonly outline: Outline;
  readonly components: readonly ComponentView[];
}

/** An event from `/api/tap` or `/api/dead-letters`. */
export interface EventView {
  readonly headers: Readonly<Record<string, string>>;
  /** One of these two, by whether the bytes are UTF-8. */
  readonly body?: string;
  readonly bodyBase64?: string;
  /** The body's whole size, if it was cut. */
  readonly cutFrom?: number;
}

export interface DeadLetterView extends EventView {
  readonly id: string;
  readonly time: string;
  /** Such as `sink k1`. */
  readonly from: string;
  readonly reason: string;
}
