import { delimiter } from "node:path";
import { API_VERSION, formatProblem, listAgents, loadConfig } from "@millrace/core";
import { openConfig, type ProviderFlags } from "../config-source.ts";
import type { SplitArguments } from "../java-arguments.ts";
import { defaultPluginFolder, findInstalledPlugins } from "../plugin-folders.ts";
import { packageFor, readCatalogue } from "./catalogue.ts";
import { PluginFolder } from "./plugin-folder.ts";
import { tarballOf } from "./tarballs.ts";

export interface RemoveFlags {
  readonly dir?: string;
}

export interface AddFlags extends RemoveFlags, ProviderFlags {
  readonly from?: string;
  readonly pluginsPath?: string;
}

export async function addPlugins(
  specs: readonly string[],
  flags: AddFlags,
  java: SplitArguments,
): Promise<void> {
  const hasConfig =
    (flags.confFile ?? flags.confUri ?? flags.zkConnString ?? flags.confProvider) !== undefined;
  if (specs.length === 0 && !hasConfig)
    throw new Error("name a package to add, or give a config with -f FILE");
  const folder = new PluginFolder(flags.dir ?? defaultPluginFolder());
  if (specs.length > 0) install(folder, specs, flags.from);
  if (hasConfig) await installForConfig(folder, flags, java);
  folder.rememberTarballs(flags.from);
  if (folder.path !== defaultPluginFolder()) console.log(`Run the agent with --plugins-path ${folder.path}`);
}

export function removePlugins(names: readonly string[], { dir = defaultPluginFolder() }: RemoveFlags): void {
  const folder = new PluginFolder(dir);
  const stranger = names.find((name) => !folder.names().includes(name));
  if (stranger !== undefined) {
    const elsewhere = findInstalledPlugins().packages.find(({ name }) => name === stranger);
    const advice = elsewhere
      ? `it is in ${elsewhere.place}, so remove it with whatever put it there`
      : `that holds ${folder.names().join(", ") || "nothing"}`;
    throw new Error(`${stranger} was not added to ${folder.path}; ${advice}`);
  }
  folder.uninstall(names);
  for (const name of names) console.log(`removed ${name}`);
}

function install(folder: PluginFolder, specs: readonly string[], from: string | undefined): void {
  const tarballs = from ?? folder.tarballs();
  const catalogue = readCatalogue();
  const located = specs.flatMap((spec) => {
    const needs = catalogue.get(spec)?.needs;
    return tarballs && needs ? [spec, ...needs].map((name) => tarballOf(name, tarballs)) : spec;
  });
  const before = { names: folder.names(), plugins: folder.plugins() };
  folder.install([...new Set(located)]);
  folder.rememberTarballs(from);

  const plugins = folder.plugins();
  const libraries = [...catalogue].flatMap(([name, { needs }]) => [name, ...needs]);
  const expected = [...before.names, ...libraries, ...plugins.map(({ name }) => name)];
  for (const name of folder.names().filter((each) => !expected.includes(each))) {
    console.error(
      `warning: ${name} is installed, but is no plugin: its package.json has no "millrace" field`,
    );
  }
  for (const name of specs) {
    if (catalogue.has(name) && !plugins.some((plugin) => plugin.name === name)) console.log(`added ${name}`);
  }
  for (const { name, version, apiVersion } of plugins) {
    if (before.plugins.some((old) => old.name === name && old.version === version)) continue;
    console.log(`added ${name}@${version}`);
    if (apiVersion !== API_VERSION)
      console.error(`warning: ${name} cannot run on this agent, which has plugin API ${API_VERSION}`);
  }
}

/** Goes in rounds, since a nested type, such as a sink's serializer, shows only once its host is installed. */
async function installForConfig(
  folder: PluginFolder,
  flags: AddFlags,
  { system }: SplitArguments,
): Promise<void> {
  const options = { files: await (await openConfig(flags)).read(), env: process.env, system, isCheck: true };
  const agents = flags.name === undefined ? listAgents(options) : [flags.name];
  const asked = new Set<string>();
  for (;;) {
    const missing: (string | undefined)[] = [];
    const registry = findInstalledPlugins([flags.pluginsPath, folder.path].join(delimiter), (kind, type) =>
      missing.push(packageFor(kind, type)),
    );
    const loaded = await Promise.all(
      (agents.length > 0 ? agents : [undefined]).map((name) => loadConfig({ ...options, name, registry })),
    );
    const wanted = [...new Set(missing)].flatMap((name) => (name && !asked.has(name) ? name : []));
    if (wanted.length > 0) {
      for (const name of wanted) asked.add(name);
      install(folder, wanted, flags.from);
      continue;
    }

    const errors = loaded.flatMap(({ problems }) => problems).filter(({ severity }) => severity === "error");
    for (const line of new Set(errors.map(formatProblem))) console.error(line);
    if (loaded.some(({ name }) => name === undefined)) throw new Error("the config cannot be read");
    if (missing.length > 0) throw new Error("the config names types that are still missing");
    if (asked.size === 0) console.log("nothing to add");
    return;
  }
}
