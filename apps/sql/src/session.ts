import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { buffer } from "node:stream/consumers";
import { findInstalledPlugins } from "@millrace/agent/plugins";
import { configure, type Context, type Kinds, type Registry } from "@millrace/core";
import { openFileSystem, parseLocation, type FileSystem, type Location } from "@millrace/files";
import { connect, type Connection, type ConnectOptions } from "@millrace/sql-connector";
import type { Arguments } from "./cli/arguments.ts";
import { log, logVerbosely } from "./cli/log.ts";
import { decodeText } from "./cli/options-file.ts";
import { askPassword } from "./cli/prompt.ts";

const FILE_SYSTEM_PREFIX = "millrace.fs.";
/** A shorter one would be found by chance in any message, which would give it away. */
const SHORTEST_MASKED_PASSWORD = 4;

/** All that another thread needs for a session of its own. It holds the password. */
export interface SessionSettings {
  readonly login?: ConnectOptions | undefined;
  readonly pluginsPath?: string | undefined;
  /** The URL of the file system on which a path with no scheme lies. */
  readonly defaultFileSystem?: string | undefined;
  /** Keys of the file system's plugin. */
  readonly fileSystemKeys?: Readonly<Record<string, string>>;
}

export interface Place {
  readonly files: FileSystem;
  readonly path: string;
}

/** A command's way to plugins, its database and file systems. It closes all that it has opened. */
export class Session {
  readonly settings: SessionSettings;
  readonly context: Context;
  readonly #connections: Promise<Connection>[] = [];
  readonly #fileSystems = new Map<string, Promise<FileSystem>>();
  #registry: Registry | undefined;
  #stops = 0;
  isInterrupted = false;

  /** Reads or asks for the password. */
  static async start(args: Arguments): Promise<Session> {
    if (args.has("verbose")) logVerbosely();
    const settings = {
      pluginsPath: args.text("plugins-path"),
      defaultFileSystem:
        args.text("fs") ?? args.properties["fs.defaultFS"] ?? args.properties["fs.default.name"],
      fileSystemKeys: Object.fromEntries(
        Object.entries(args.properties)
          .filter(([key]) => key.startsWith(FILE_SYSTEM_PREFIX))
          .map(([key, value]) => [key.slice(FILE_SYSTEM_PREFIX.length), value]),
      ),
    };
    if (!args.has("connect")) return new Session(settings);
    args.atMostOne("password", "P", "password-file");
    const login = {
      url: args.required("connect"),
      user: args.text("username"),
      password: args.has("P") ? await askPassword() : await readPassword(args, new Session(settings)),
      properties: await readProperties(args.text("connection-param-file")),
    };
    return new Session({ ...settings, login });
  }

  constructor(settings: SessionSettings) {
    this.settings = settings;
    this.context = {
      name: "millrace-sql",
      log,
      stateDirectory: tmpdir(),
      count: () => {},
      create: (component) => component.create(this.context),
      resolve: async (kind, type, keys) => {
        this.#registry ??= findInstalledPlugins(settings.pluginsPath);
        const component = await configure(this.#registry, kind, { ...keys, type });
        return component.create(this.context as Kinds[typeof kind]["context"]);
      },
    };
  }

  /** A new connection. With `create`, an embedded database that is missing is made. */
  async connect({ create = false } = {}): Promise<Connection> {
    const { login } = this.settings;
    if (!login) throw new Error("--connect is required");
    if (this.#stops > 0) throw new Error("the command is stopping");
    const connection = connect(this.context, { ...login, create }).catch((cause: unknown) => {
      throw new Error("--connect", { cause });
    });
    this.#connections.push(connection);
    return connection;
  }

  /** The file system of a path or URL, and the path on it. */
  async locate(written: string): Promise<Place> {
    const location = parseLocation(written);
    const { scheme, authority } = location.scheme ? location : this.#defaultLocation();
    const key = `${scheme}://${authority}`;
    if (!this.#fileSystems.has(key))
      this.#fileSystems.set(
        key,
        openFileSystem(this.context, { scheme, authority }, this.settings.fileSystemKeys),
      );
    return { files: await this.#fileSystems.get(key)!, path: location.path.replace(/(?<=.)\/+$/, "") };
  }

  withoutPassword(text: string): string {
    const password = this.settings.login?.password ?? "";
    return password.length < SHORTEST_MASKED_PASSWORD ? text : text.replaceAll(password, "***");
  }

  /** Closes the connections, which fails whatever they are doing, and opens none until `work` has settled. */
  async disconnect(work?: Promise<unknown>): Promise<void> {
    this.#stops++;
    await Promise.allSettled([
      work,
      ...this.#connections.splice(0).map(async (each) => (await each).close()),
    ]);
    this.#stops--;
  }

  /** While `work` runs, SIGINT and SIGTERM call `stop` instead of ending the process. A second one does end it. */
  async interruptibly<T>(stop: () => Promise<void>, work: () => Promise<T>): Promise<T> {
    const interrupt = () => {
      this.isInterrupted = true;
      void stop();
    };
    process.once("SIGINT", interrupt).once("SIGTERM", interrupt);
    try {
      return await work();
    } catch (error) {
      throw this.isInterrupted ? new Error("interrupted") : error;
    } finally {
      process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
    }
  }

  async close(): Promise<void> {
    await this.disconnect();
    await Promise.allSettled([...this.#fileSystems.values()].map(async (each) => (await each).close()));
  }

  /** As for Sqoop, that is Hadoop's default file system where Hadoop is set up, and otherwise the local disk. */
  #defaultLocation(): Omit<Location, "path"> {
    const { defaultFileSystem: url } = this.settings;
    if (url) return parseLocation(url === "local" ? "file:/" : url.includes(":/") ? url : `hdfs://${url}`);
    const { HADOOP_CONF_DIR, HADOOP_HOME } = process.env;
    const folders = [HADOOP_HOME && `${HADOOP_HOME}/etc/hadoop`, "/etc/hadoop/conf"];
    const hasHadoop =
      HADOOP_CONF_DIR || folders.some((folder) => folder && existsSync(`${folder}/core-site.xml`));
    return hasHadoop || this.settings.fileSystemKeys?.["httpAddress"] ? {} : { scheme: "file" };
  }
}

async function readPassword(args: Arguments, session: Session): Promise<string | undefined> {
  const written = args.text("password-file");
  if (written === undefined) return args.text("password");
  try {
    const { files, path } = await session.locate(written);
    const password = decodeText(await buffer(files.read(path))).replace(/[\r\n]\s*$/, "");
    if (password === "" || password !== password.trim())
      log.warn(
        `--password-file ${written} is empty, or has a blank at one end that counts as part of the password`,
      );
    return password;
  } catch (cause) {
    throw new Error(`--password-file ${written}`, { cause });
  } finally {
    await session.close();
  }
}

async function readProperties(path: string | undefined): Promise<Record<string, string> | undefined> {
  if (path === undefined) return undefined;
  const { getProperties } = await import("properties-file");
  try {
    return getProperties(decodeText(await readFile(path)));
  } catch (cause) {
    throw new Error(`--connection-param-file ${path}`, { cause });
  }
}
