import type { z } from "zod";
import type { AdminPages } from "./admin-pages.ts";
import type { ChannelStore } from "./channel.ts";
import type { Codec } from "./codec.ts";
import type { ConfigFilter, ConfigFilterContext } from "./config-filter.ts";
import type { ConfigProvider, ConfigProviderContext } from "./config-provider.ts";
import type { Context } from "./context.ts";
import type { Deserializer } from "./deserializer.ts";
import type { HttpHandler } from "./http-handler.ts";
import type { KeysOf } from "./keys.ts";
import type { NodeTree } from "./node-tree.ts";
import type {
  Interceptor,
  Selector,
  SelectorContext,
  SinkProcessor,
  SinkProcessorContext,
} from "./routing.ts";
import type { SharedStore } from "./shared-channel.ts";
import type { Serializer, Sink, SinkContext } from "./sink.ts";
import type { Source, SourceContext } from "./source.ts";

/** The version of the plugin API, which a plugin's package.json states. */
export const API_VERSION = 1;

/** The kinds of component. A package adds one by augmenting this interface. */
export interface Kinds {
  source: { instance: Source; context: SourceContext };
  config_filter: { instance: ConfigFilter; context: ConfigFilterContext };
  config_provider: { instance: ConfigProvider; context: ConfigProviderContext };
  node_tree: { instance: NodeTree; context: Context };
  channel: { instance: ChannelStore | SharedStore; context: Context };
  sink: { instance: Sink; context: SinkContext };
  interceptor: { instance: Interceptor; context: Context };
  selector: { instance: Selector; context: SelectorContext };
  sink_processor: { instance: SinkProcessor; context: SinkProcessorContext };
  serializer: { instance: Serializer; context: Context };
  codec: { instance: Codec; context: Context };
  deserializer: { instance: Deserializer; context: Context };
  admin_pages: { instance: AdminPages; context: object };
  http_handler: { instance: HttpHandler; context: Context };
}

export type Kind = keyof Kinds;

export interface ComponentSpec<K extends Kind, Schema extends z.ZodObject, Type extends string = string> {
  /** The name that a config gives as `type`, in any letter case. */
  readonly type: Type;
  /** Other names, such as Flume's class names. */
  readonly aliases?: readonly string[];
  /** The only statement of the component's keys: build it from `field`. */
  readonly config: Schema;
  /** For a source: all that it emits goes through its streams, and so comes again after a crash. */
  readonly replays?: boolean;
  /** For a channel: it makes a `SharedStore`, so it is of use with no sink. */
  readonly shared?: boolean;
  /** The paths, by key, that no other component may use. */
  claims?(config: z.output<Schema>): Readonly<Record<string, readonly string[] | string | undefined>>;
  /** The components, by the key that implies each, that it will `resolve`. One that is not installed is an error. */
  needs?(config: z.output<Schema>): Readonly<Record<string, readonly [kind: Kind, type: string] | undefined>>;
  /** For a source or an interceptor: the headers that it sets to values which the config itself gives. */
  fixedHeaders?(config: z.output<Schema>): Readonly<Record<string, string>>;
  /** Warnings, by key, about a config that is valid but unwise. */
  advise?(config: z.output<Schema>): Readonly<Record<string, string | undefined>>;
  /** Does no I/O: that belongs in the instance's own methods. */
  create(config: z.output<Schema>, context: Kinds[K]["context"]): Kinds[K]["instance"];
}

export interface Definition<
  K extends Kind = Kind,
  Schema extends z.ZodObject = z.ZodObject,
> extends ComponentSpec<K, Schema> {
  readonly kind: K;
}

/** A definition whose type name and keys the compiler knows. */
export interface TypedDefinition<K extends Kind, Type extends string, Keys> extends Definition<K> {
  readonly type: Type;
  /** Never set: it only carries its type. */
  readonly keys?: Keys;
}

/** A component type together with a valid config for it. */
export interface Configured<Instance, ItsContext = Context> {
  readonly definition: Definition;
  readonly config: Readonly<Record<string, unknown>>;
  create(context: ItsContext): Instance;
}

export type ConfiguredKind<K extends Kind> = Configured<Kinds[K]["instance"], Kinds[K]["context"]>;

/** The default export of a plugin package. */
export interface Plugin<Component extends Definition = Definition> {
  readonly components: readonly Component[];
}

/** The result keeps each component's type name and keys, against which an embedded agent's settings are checked. */
export function definePlugin<const Components extends readonly Definition[]>(plugin: {
  readonly components: Components;
}): Plugin<Components[number]> {
  return plugin;
}

/** Returns the function that defines components of a kind. */
export function definerOf<K extends Kind>(kind: K) {
  return <Schema extends z.ZodObject, Type extends string = string>(
    spec: ComponentSpec<K, Schema, Type>,
  ): TypedDefinition<K, Type, KeysOf<Schema["shape"]>> => ({
    ...spec,
    kind,
  });
}

export const defineSource = definerOf("source");
export const defineChannel = definerOf("channel");
export const defineConfigFilter = definerOf("config_filter");
export const defineConfigProvider = definerOf("config_provider");
export const defineNodeTree = definerOf("node_tree");
export const defineSink = definerOf("sink");
export const defineInterceptor = definerOf("interceptor");
export const defineSelector = definerOf("selector");
export const defineSinkProcessor = definerOf("sink_processor");
export const defineSerializer = definerOf("serializer");
export const defineCodec = definerOf("codec");
export const defineDeserializer = definerOf("deserializer");
export const defineHttpHandler = definerOf("http_handler");
export const defineAdminPages = definerOf("admin_pages");
