// The type of an embedded agent's settings, worked out from the schemas of its plugins.

import type { LogWriter } from "../plugin/context.ts";
import type { Definition, Plugin } from "../plugin/define.ts";
import type { NestedKey } from "../plugin/keys.ts";
import type extractorSerializers from "../stock/interceptors/extractor-serializers.ts";
import type interceptors from "../stock/interceptors/index.ts";
import type selectors from "../stock/selectors.ts";
import type serializers from "../stock/serializers.ts";
import type sinkProcessors from "../stock/sink-processors.ts";

type Stock =
  | typeof extractorSerializers
  | typeof interceptors
  | typeof selectors
  | typeof serializers
  | typeof sinkProcessors;

type ByName<Part> = Readonly<Record<string, Part>>;

export interface EmbeddedSettings<Plugins extends Plugin = Plugin, Channel extends string = string> {
  /** Core's own interceptors, selectors, serializers and sink processors are always there. */
  readonly plugins: readonly Plugins[];
  /** Where undelivered events and dead letters are kept between runs. One agent uses it at a time. */
  readonly stateDirectory: string;
  /** By default, all but debug lines go to standard error. */
  readonly log?: LogWriter;
  /** The way in for `put`. By default, each event goes to every channel. */
  readonly input?: Partial<Routing<Installed<Plugins>, NoInfer<Channel>>>;
  readonly sources?: ByName<
    Component<Installed<Plugins>, "source"> & Routing<Installed<Plugins>, NoInfer<Channel>>
  >;
  readonly channels: Readonly<Record<Channel, Component<Installed<Plugins>, "channel">>>;
  readonly sinks: ByName<Component<Installed<Plugins>, "sink"> & { readonly channel: NoInfer<Channel> }>;
  readonly sinkgroups?: ByName<{
    readonly sinks: readonly string[];
    readonly processor?: Component<Installed<Plugins>, "sink_processor">;
  }>;
  readonly "deadLetters.maxBytes"?: number;
}

type Installed<Plugins extends Plugin> = (Plugins | Stock)["components"][number];

interface Routing<All, Channel> {
  readonly channels: readonly Channel[];
  /** They run in the order written. */
  readonly interceptors?: ByName<Component<All, "interceptor">>;
  readonly selector?: Component<All, "selector">;
}

/** A `type` and the keys that go with it, for each definition of a kind. A plugin without types is not checked. */
type Component<All, K, Each = All> = Each extends Definition
  ? K extends Each["kind"]
    ? { readonly type: Each["type"] } & (Each extends { readonly keys?: infer Keys extends object }
        ? { readonly [Key in keyof Keys]: Value<All, Keys[Key]> }
        : ByName<unknown>)
    : never
  : never;

type Value<All, Given> =
  Given extends NestedKey<infer K, infer Count>
    ? Count extends "one"
      ? Component<All, K>
      : ByName<Component<All, K>>
    : Given;
