import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { discoverPlugins, type PluginPackage } from "@millrace/core";

/** Peers are left out because the agent gives each plugin its own core. */
const NPM_FLAGS = [
  "--ignore-scripts",
  "--legacy-peer-deps",
  "--save",
  "--no-global",
  "--no-audit",
  "--no-fund",
];

/**
 * Before version 11, npm runs the `prepare` script of a folder or a repository despite `--ignore-scripts`. The first
 * gets a shell that does nothing. Only failing to clone stops the second.
 */
const OLD_NPM_FLAGS = ["--script-shell=true", "--git=false"];
const GIT_SPEC = /(^|@)(git[+:@]|(github|gitlab|bitbucket|gist):)|\.git(#|$)/;
const RELATIVE_PATH = /^\.|^(?![@~])[^:]*(\/[^:]*|\.(tgz|tar|tar\.gz))$/;

/** An npm project that holds added plugins, and is changed only through the user's own npm. */
export class PluginFolder {
  readonly path: string;
  readonly #manifest: string;
  readonly #tarballsNote: string;

  constructor(path: string) {
    this.path = resolve(path);
    this.#manifest = join(this.path, "package.json");
    this.#tarballsNote = join(this.path, "millrace-tarballs.txt");
  }

  /** The packages that were asked for, as opposed to their dependencies. */
  names(): string[] {
    if (!existsSync(this.#manifest)) return [];
    const { dependencies = {} } = JSON.parse(readFileSync(this.#manifest, "utf8")) as {
      dependencies?: object;
    };
    return Object.keys(dependencies);
  }

  plugins(): PluginPackage[] {
    return discoverPlugins([join(this.path, "node_modules")]);
  }

  /** The folder that Millrace's own packages last came from, if it was not a registry. */
  tarballs(): string | undefined {
    return existsSync(this.#tarballsNote)
      ? readFileSync(this.#tarballsNote, "utf8").replace(/\r?\n$/, "")
      : undefined;
  }

  /** An empty name forgets the folder, and none changes nothing. */
  rememberTarballs(folder: string | undefined): void {
    if (folder === undefined) return;
    if (folder === "") return rmSync(this.#tarballsNote, { force: true });
    mkdirSync(this.path, { recursive: true });
    writeFileSync(this.#tarballsNote, `${resolve(folder)}\n`);
  }

  install(specs: readonly string[]): void {
    mkdirSync(this.path, { recursive: true });
    // Without a manifest here, npm would install into whatever project it finds above.
    if (!existsSync(this.#manifest)) writeFileSync(this.#manifest, '{ "private": true }\n');
    this.#npm("install", specs.map(fromWorkingDirectory));
  }

  uninstall(names: readonly string[]): void {
    this.#npm("uninstall", names);
  }

  #npm(action: string, specs: readonly string[]): void {
    const isOld = Number.parseInt(spawnSync("npm", ["--version"], { encoding: "utf8" }).stdout) < 11;
    const repository = isOld && specs.find((spec) => GIT_SPEC.test(spec));
    if (repository) {
      throw new Error(
        `this npm would run the scripts of ${repository}; use npm 11 or newer, or add a tarball`,
      );
    }
    const flags = [...NPM_FLAGS, ...(isOld ? OLD_NPM_FLAGS : [])];
    const { error, status } = spawnSync("npm", [action, ...flags, "--", ...specs], {
      cwd: this.path,
      stdio: ["inherit", process.stderr, process.stderr],
    });
    if (error) throw new Error("cannot run npm, which must be on the PATH", { cause: error });
    if (status !== 0) throw new Error(`npm could not ${action} ${specs.join(" ")}`);
  }
}

/**
 * npm runs in the plugin folder, so a relative path is made absolute. That includes `plugins/audit`, which npm would
 * fetch from whoever has that name on GitHub.
 */
function fromWorkingDirectory(spec: string): string {
  const path = spec.replace(/^file:(?!\/)/, "./");
  return RELATIVE_PATH.test(path) ? resolve(path) : spec;
}
