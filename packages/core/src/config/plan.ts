import type { ConfiguredKind } from "../plugin/define.ts";

interface Part {
  readonly name: string;
  /** Equal for two parts whose keys and values are the same. */
  readonly fingerprint: string;
}

export interface ChannelPlan extends Part {
  readonly component: ConfiguredKind<"channel">;
}

export interface SourcePlan extends Part {
  readonly component: ConfiguredKind<"source">;
  readonly channels: readonly string[];
  readonly interceptors: ReadonlyMap<string, ConfiguredKind<"interceptor">>;
  readonly selector: ConfiguredKind<"selector">;
}

export interface SinkPlan extends Part {
  readonly component: ConfiguredKind<"sink">;
  readonly channel: string;
}

export interface GroupPlan extends Part {
  readonly sinks: readonly string[];
  readonly processor: ConfiguredKind<"sink_processor">;
}

/** A checked config: all that an agent needs to run. */
export interface AgentPlan {
  readonly name: string;
  readonly channels: readonly ChannelPlan[];
  readonly sources: readonly SourcePlan[];
  readonly sinks: readonly SinkPlan[];
  readonly groups: readonly GroupPlan[];
  /** The cap on the dead-letter store. */
  readonly deadLetterBytes: number;
  /** Values that must never be shown. */
  readonly secrets: ReadonlySet<string>;
}

interface Sketch {
  readonly name: string;
  /** As written, if it is. */
  readonly type: string | undefined;
}

/** How a config wires its parts, as far as that can be told even when it has errors. */
export interface Outline {
  readonly sources: (Sketch & {
    readonly channels: readonly string[];
    /** Their types. */
    readonly interceptors: readonly string[];
    readonly selector: string | undefined;
  })[];
  readonly channels: Sketch[];
  readonly sinks: (Sketch & { readonly channel: string | undefined })[];
  readonly groups: (Sketch & { readonly sinks: readonly string[] })[];
}
