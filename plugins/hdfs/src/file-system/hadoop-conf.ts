// Hadoop's XML files, read as its Configuration class reads them.

import { existsSync, readFileSync } from "node:fs";
import { homedir, userInfo } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseXml, XmlElement } from "@rgrove/parse-xml";

const MAX_INCLUDE_DEPTH = 20;
const MAX_SUBSTITUTIONS = 20;
const REFERENCE = /\$\{([^}$ ]+)\}/;

type Env = Readonly<Record<string, string | undefined>>;

/** Where to look for each file, in the order of the class path that `flume-ng` builds. */
export function confDirectories(named: string | undefined, env: Env): string[] {
  const chosen = named ? [named] : (env.HADOOP_CONF_DIR ?? "").split(delimiter).filter(Boolean);
  const missing = chosen.find((directory) => !existsSync(directory));
  if (missing)
    throw new Error(`${named ? "hadoopConfDir" : "HADOOP_CONF_DIR"} names ${missing}, which does not exist`);
  if (named) return chosen;
  const usual = [env.HADOOP_HOME && join(env.HADOOP_HOME, "etc/hadoop"), "/etc/hadoop/conf"];
  return [env.FLUME_CONF_DIR, ...(chosen.length > 0 ? chosen : usual)].filter(
    (each): each is string => !!each,
  );
}

export class HadoopConf {
  /** The files that were found. */
  readonly files: readonly string[];
  readonly #values = new Map<string, string>();
  readonly #final = new Set<string>();
  readonly #env: Env;

  /** Reads each of `names` from the first directory that has it. A later file overrides an earlier one. */
  constructor(directories: readonly string[], names: readonly string[], env: Env) {
    this.#env = env;
    this.files = names.flatMap((name) => directories.map((each) => join(each, name)).find(existsSync) ?? []);
    for (const file of this.files) this.#readFile(file, 0);
  }

  /** Trimmed, and with its `${...}` references filled in. An empty value counts as none. */
  get(name: string): string | undefined {
    let value = this.#values.get(name);
    for (let count = 0; value !== undefined; count++) {
      const [reference, inner] = REFERENCE.exec(value) ?? [];
      if (!reference) break;
      const replacement = this.#lookUp(inner!);
      // Only the name is given: the rest might be a password.
      if (replacement === undefined)
        throw new Error(`Hadoop's ${name} refers to ${reference}, which is not set`);
      if (count === MAX_SUBSTITUTIONS) throw new Error(`Hadoop's ${name} has references that never end`);
      value = value.replace(reference, () => replacement);
    }
    return value?.trim() || undefined;
  }

  list(name: string): string[] {
    return (this.get(name) ?? "").split(/[\s,]+/).filter(Boolean);
  }

  #lookUp(name: string): string | undefined {
    const [, variable, colon, fallback] = /^env\.([^:-]+)(?:(:?)-(.*))?$/.exec(name) ?? [];
    if (variable) return colon ? this.#env[variable] || fallback : (this.#env[variable] ?? fallback);
    if (name === "user.name") return userInfo().username;
    if (name === "user.home") return homedir();
    return this.#values.get(name);
  }

  #readFile(file: string, depth: number): void {
    let root: XmlElement;
    try {
      if (depth > MAX_INCLUDE_DEPTH) throw new Error("its includes never end");
      root = parseXml(new TextDecoder().decode(readFileSync(file))).root!;
    } catch (error) {
      // The parser's later lines quote the file, which may hold passwords.
      const [reason] = (error as Error).message.split("\n");
      throw new Error(`${file} cannot be read as XML in UTF-8: ${reason}`);
    }
    if (!["configuration", "property"].includes(root.name))
      throw new Error(
        `${file} is not a file of Hadoop's: it starts with <${root.name}>, not <configuration>`,
      );
    this.#readElement(root, file, depth);
  }

  #readElement(element: XmlElement, file: string, depth: number): void {
    const children = element.children.filter((child) => child instanceof XmlElement);
    const name = element.name.replace(/^.*:/, "");
    if (name === "property") {
      const part = (key: string) =>
        children.findLast((child) => child.name === key)?.text ?? element.attributes[key];
      return this.#set(part("name")?.trim(), part("value"), part("final")?.trim() === "true");
    }
    if (name === "include") {
      const { href = "" } = element.attributes;
      const included = href.startsWith("file:") ? fileURLToPath(href) : resolve(dirname(file), href);
      if (existsSync(included)) return this.#readFile(included, depth + 1);
      if (children.length === 0)
        throw new Error(`${file} includes ${href}, which is not a file on this machine`);
    }
    for (const child of children) this.#readElement(child, file, depth);
  }

  #set(written: string | undefined, value: string | undefined, isFinal: boolean): void {
    const name = written === "fs.default.name" ? "fs.defaultFS" : written;
    if (!name || this.#final.has(name)) return;
    if (value) this.#values.set(name, value);
    if (isFinal) this.#final.add(name);
  }
}
