import { API_VERSION, type Definition, type Kind, type Plugin } from "./define.ts";
import { isPath, pluginAt, type PluginPackage } from "./discovery.ts";
import { describeError } from "./errors.ts";

export type { PluginPackage };

/** Core's own components, imported a kind at a time. */
const STOCK: Partial<Record<string, () => Promise<{ default: Plugin }>>> = {
  codec: () => import("../stock/codecs.ts"),
  config_filter: () => import("../stock/config-filters.ts"),
  extractor_serializer: () => import("../stock/interceptors/extractor-serializers.ts"),
  interceptor: () => import("../stock/interceptors/index.ts"),
  selector: () => import("../stock/selectors.ts"),
  serializer: () => import("../stock/serializers.ts"),
  sink_processor: () => import("../stock/sink-processors.ts"),
};

export interface RegistryOptions {
  /** Plugins that are already imported. */
  readonly plugins?: readonly Plugin[];
  /** A function is asked again when a type is missing, so that a reload sees what was installed since. */
  readonly packages?: readonly PluginPackage[] | (() => readonly PluginPackage[]);
  /** Runs before each import of a package. */
  readonly beforeLoad?: (plugin: PluginPackage) => Promise<void>;
  /** What to do about a type that is not installed, if the host knows. */
  readonly advise?: (kind: Kind, type: string) => string | undefined;
}

/** Finds components by type name. Each agent has its own. */
export class Registry {
  readonly #options: RegistryOptions;
  #packages: readonly PluginPackage[];

  constructor(options: RegistryOptions) {
    this.#options = options;
    this.#packages = this.#scan();
  }

  get packages(): readonly PluginPackage[] {
    return this.#packages;
  }

  /**
   * Finds a type in any letter case. `type` may also be a package's name or a path, followed by `:TYPE` if that holds
   * several of the kind. A relative path starts beside `configFile`. Throws, naming the package, if the type is there
   * but cannot be used.
   */
  async find(kind: Kind, type: string, configFile?: string): Promise<Definition | undefined> {
    const search = async () =>
      (await this.#findByType(kind, type)) ?? this.#findByPackage(kind, type, configFile);
    const found = await search();
    if (found) return found;
    this.#packages = this.#scan();
    return search();
  }

  /** All the components of a package that is given by name or by path. Undefined if `name` is neither. */
  async componentsOf(name: string, configFile?: string): Promise<readonly Definition[] | undefined> {
    const plugin = isPath(name) ? pluginAt(name, configFile) : this.#packages.find((p) => p.name === name);
    return plugin && this.#load(plugin);
  }

  /** The components that need no package. By default, of every kind. */
  async builtIn(kind?: Kind): Promise<Definition[]> {
    const kinds = Object.keys(STOCK).filter((stocked) => (kind ?? stocked) === stocked);
    const stock = await Promise.all(kinds.map(async (stocked) => (await STOCK[stocked]!()).default));
    return [...(this.#options.plugins ?? []), ...stock]
      .flatMap(({ components }) => components)
      .filter((definition) => (kind ?? definition.kind) === definition.kind);
  }

  adviceFor(kind: Kind, type: string): string | undefined {
    return this.#options.advise?.(kind, type);
  }

  /** Every type name and alias of a kind. */
  async typeNames(kind: Kind): Promise<string[]> {
    const known = (await this.builtIn(kind)).flatMap(namesOf);
    return [...known, ...this.#packages.flatMap(({ provides }) => provides[kind] ?? [])];
  }

  #scan(): readonly PluginPackage[] {
    const { packages = [] } = this.#options;
    return typeof packages === "function" ? packages() : packages;
  }

  async #findByType(kind: Kind, type: string): Promise<Definition | undefined> {
    const known = pick(await this.builtIn(kind), kind, type);
    const owners = this.#packages.filter(({ provides }) => isAmong(provides[kind] ?? [], type));
    const [owner] = owners;
    if (!owner) return known;
    const claimants = [...(known ? ["Millrace itself"] : []), ...owners.map((o) => `${o.name} (${o.place})`)];
    if (claimants.length > 1) {
      throw new Error(
        `the ${kind} type "${type}" is claimed by ${claimants.join(" and by ")}; remove one, or choose one as in ${owner.name}:${type}`,
      );
    }
    const definition = pick(await this.#load(owner), kind, type);
    if (!definition) throw new Error(`${owner.name} lists the ${kind} type "${type}" but does not export it`);
    return definition;
  }

  async #findByPackage(kind: Kind, written: string, configFile?: string): Promise<Definition | undefined> {
    const [, name = written, type] = /^(.+):([^:/]+)$/.exec(written) ?? [];
    const offered = (await this.componentsOf(name, configFile))?.filter((each) => each.kind === kind);
    if (!offered) return undefined;
    const [first, second] = offered;
    if (!first) throw new Error(`${name} has no ${kind}`);
    const chosen = type === undefined ? !second && first : pick(offered, kind, type);
    if (chosen) return chosen;
    throw new Error(`choose a ${kind} of ${name}: ${offered.map((o) => `${name}:${o.type}`).join(" or ")}`);
  }

  async #load(plugin: PluginPackage): Promise<readonly Definition[]> {
    const label = plugin.version ? `${plugin.name}@${plugin.version}` : plugin.name;
    if (plugin.apiVersion !== API_VERSION) {
      throw new Error(
        `${label} is written for plugin API ${JSON.stringify(plugin.apiVersion)} and this agent has API ${API_VERSION}; install versions that match`,
      );
    }
    await this.#options.beforeLoad?.(plugin);
    const module = await plugin.load().catch((error: unknown) => {
      throw new Error(`${label} failed to load: ${describeError(error)}`);
    });
    const components = (module as { default?: Partial<Plugin> }).default?.components;
    if (!Array.isArray(components)) {
      throw new Error(`${label} is not a plugin: its default export must come from definePlugin`);
    }
    if (!components.every(isDefinition)) {
      throw new Error(
        `${label} has a component that lacks a type, a config made with z.object, or a create function`,
      );
    }
    return components;
  }
}

function namesOf({ type, aliases = [] }: Definition): string[] {
  return [type, ...aliases];
}

function isAmong(names: readonly string[], type: string): boolean {
  return names.some((name) => name.toLowerCase() === type.toLowerCase());
}

function pick(definitions: readonly Definition[], kind: Kind, type: string): Definition | undefined {
  return definitions.find((definition) => definition.kind === kind && isAmong(namesOf(definition), type));
}

function isDefinition(value: Partial<Definition> | undefined): value is Definition {
  return typeof value?.type === "string" && !!value.config?.shape && typeof value.create === "function";
}
