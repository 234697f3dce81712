import { describeError } from "./errors.ts";
import { API_VERSION, type Definition, type Kind, type Plugin } from "./define.ts";

/** A plugin that is known by its manifest, and is imported only when a config names one of its types. */
export interface PluginPackage {
  readonly name: string;
  readonly version: string;
  readonly place: string;
  readonly apiVersion: unknown;
  /** Type names and aliases, by kind. */
  readonly provides: Readonly<Record<string, readonly string[]>>;
  load(): Promise<unknown>;
}

/** Core's own components, imported a kind at a time. */
const STOCK: Partial<Record<string, () => Promise<{ default: Plugin }>>> = {
  config_filter: () => import("../stock/config-filters.ts"),
  extractor_serializer: () => import("../stock/interceptors/extractor-serializers.ts"),
  interceptor: () => import("../stock/interceptors/index.ts"),
  selector: () => import("../stock/selectors.ts"),
  serializer: () => import("../stock/serializers.ts"),
  sink_processor: () => import("../stock/sink-processors.ts"),
};

/** Finds components by type name. Each agent has its own. */
export class Registry {
  readonly packages: readonly PluginPackage[];
  readonly #plugins: readonly Plugin[];

  constructor({
    plugins = [],
    packages = [],
  }: {
    plugins?: readonly Plugin[];
    packages?: readonly PluginPackage[];
  }) {
    this.#plugins = plugins;
    this.packages = packages;
  }

  /** Finds a type in any letter case. Throws, naming the package, if it is there but cannot be used. */
  async find(kind: Kind, type: string, _configFile?: string): Promise<Definition | undefined> {
    const isType = (name: string) => name.toLowerCase() === type.toLowerCase();
    const among = (definitions: readonly Definition[]) =>
      definitions.find((definition) => definition.kind === kind && namesOf(definition).some(isType));

    const known = among(await this.#definitions(kind));
    const owners = this.packages.filter(({ provides }) => provides[kind]?.some(isType));
    const claimants = [...(known ? ["Millrace itself"] : []), ...owners.map((o) => `${o.name} (${o.place})`)];
    if (claimants.length > 1) {
      throw new Error(`the ${kind} type "${type}" is claimed by ${claimants.join(" and by ")}; remove one`);
    }
    const [owner] = owners;
    if (!owner) return known;
    const definition = among((await load(owner)).components);
    if (!definition) throw new Error(`${owner.name} lists the ${kind} type "${type}" but does not export it`);
    return definition;
  }

  adviceFor(_kind: Kind, _type: string): string | undefined {
    return undefined;
  }

  /** Every name that `find` knows for a kind. */
  async typeNames(kind: Kind): Promise<string[]> {
    const known = (await this.#definitions(kind)).flatMap(namesOf);
    return [...known, ...this.packages.flatMap(({ provides }) => provides[kind] ?? [])];
  }

  async #definitions(kind: Kind): Promise<Definition[]> {
    const stock = await STOCK[kind]?.();
    const plugins = stock ? [...this.#plugins, stock.default] : this.#plugins;
    return plugins.flatMap(({ components }) => components).filter((definition) => definition.kind === kind);
  }
}

function namesOf({ type, aliases = [] }: Definition): string[] {
  return [type, ...aliases];
}

async function load(plugin: PluginPackage): Promise<Plugin> {
  const label = `${plugin.name}@${plugin.version}`;
  if (plugin.apiVersion !== API_VERSION) {
    throw new Error(
      `${label} is written for plugin API ${String(plugin.apiVersion)} and this agent has API ${API_VERSION}; install versions that match`,
    );
  }
  const module = await plugin.load().catch((error: unknown) => {
    throw new Error(`${label} failed to load: ${describeError(error)}`);
  });
  const exported = (module as { default?: Partial<Plugin> }).default;
  if (!Array.isArray(exported?.components)) {
    throw new Error(`${label} is not a plugin: its default export must come from definePlugin`);
  }
  return exported as Plugin;
}
