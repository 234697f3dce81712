import { join } from "node:path";
import {
  configure,
  createLogger,
  definePlugin,
  describeError,
  Registry,
  sleep,
  type ConfiguredKind,
  type Context,
  type Definition,
  type Kind,
  type Kinds,
  type Plugin,
} from "@millrace/core";
import { TestAgent } from "../test-agent.ts";
import { unattributed } from "./handles.ts";
import { NumberedEvents } from "./numbered.ts";
import type { Awaitable, CheckOptions, Keys, Sandbox } from "./options.ts";

const DEFAULT_TIMEOUT_MS = 10_000;
const POLL_MS = 5;

/** One attempt at one rule: a configured component, a place to run it, and waits that give up. */
export class Trial<K extends Kind> {
  readonly events = new NumberedEvents();
  /** A real agent, not yet started, that also knows the types given to `provide`. */
  readonly agent: TestAgent;
  readonly sandbox: Sandbox;
  readonly timeoutMs: number;
  readonly #options: CheckOptions;
  readonly #registry: Registry;
  readonly #provided: Definition[] = [];
  readonly #cleanUps: (() => unknown)[] = [];
  #component: ConfiguredKind<K> | undefined;
  #fault: Error | undefined;

  constructor(options: CheckOptions, port: number) {
    const plugins = pluginsOf(options);
    this.#options = options;
    this.#registry = new Registry({ plugins });
    this.timeoutMs = options.timeoutMs ?? DEFAULT_TIMEOUT_MS;
    this.agent = new TestAgent({ plugins: [definePlugin({ components: this.#provided }), ...plugins] });
    const { directory, logs } = this.agent;
    this.sandbox = { directory, logs, port, defer: (cleanUp) => void this.#cleanUps.unshift(cleanUp) };
  }

  get component(): ConfiguredKind<K> {
    return this.#component!;
  }

  /** A context for an instance that runs outside the agent. */
  get context(): Context {
    const { logs, stateDirectory } = this.agent;
    const context: Context = {
      name: "checked",
      log: createLogger((level, name, message) => logs.push(`${level} ${name}: ${message}`), "checked"),
      stateDirectory: join(stateDirectory, "checked"),
      count: () => {},
      create: (component) => component.create(context),
      resolve: async (kind, type, keys) =>
        (await configure(this.#registry, kind, { ...keys, type })).create(
          context as Kinds[typeof kind]["context"],
        ),
    };
    return context;
  }

  async configure(kind: K): Promise<void> {
    const { config = {}, type } = this.#options;
    const keys: Keys = typeof config === "function" ? await config(this.sandbox) : config;
    const texts = Object.fromEntries(Object.entries(keys).map(([key, value]) => [key, String(value)]));
    this.#component = await configure(this.#registry, kind, { ...texts, type });
  }

  provide(...definitions: Definition[]): void {
    this.#provided.push(...definitions);
  }

  /** Breaks the rule from a place where the runtime would swallow an error. */
  fault(message: string): void {
    this.#fault ??= new Error(message);
  }

  throwIfFaulted(): void {
    if (this.#fault) throw this.#fault;
  }

  /** Awaits a call that must neither fail nor hang. */
  async step<T>(what: string, call: () => Awaitable<T>): Promise<T> {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, reject) => {
      const giveUp = () => reject(new Error(`${what} did not end within ${this.timeoutMs} ms`));
      timer = unattributed(() => setTimeout(giveUp, this.timeoutMs));
    });
    const work = (async () => call())().catch((cause: unknown) => {
      throw new Error(`${what} failed`, { cause });
    });
    return Promise.race([work, late]).finally(() => clearTimeout(timer));
  }

  /** A step that the runtime takes, and whose failure it would only log. */
  async watch(what: string, call: () => unknown): Promise<void> {
    await this.step(what, call).catch((error: unknown) => this.fault(describeError(error)));
  }

  /** A step through one of the test's own functions. */
  ask<T>(what: string, call: (sandbox: Sandbox) => Awaitable<T>): Promise<T> {
    return this.step(`the test's ${what}`, () => unattributed(() => call(this.sandbox)));
  }

  /** Resolves to whether `isMet` came to hold in time. */
  async comesTrue(isMet: () => boolean, timeoutMs = this.timeoutMs): Promise<boolean> {
    for (const deadline = performance.now() + timeoutMs; !isMet(); await sleep(POLL_MS)) {
      this.throwIfFaulted();
      if (performance.now() > deadline) return false;
    }
    return true;
  }

  async until(what: string, isMet: () => boolean): Promise<void> {
    if (await this.comesTrue(isMet)) return;
    const complaint = this.agent.logs.findLast((line) => line.startsWith("error"));
    throw new Error(
      `${what} did not happen within ${this.timeoutMs} ms${complaint ? ` (${complaint})` : ""}`,
    );
  }

  start(config?: string): Promise<void> {
    return this.step("the agent's start", () => this.agent.start(config));
  }

  async stop(drainMs = this.timeoutMs): Promise<void> {
    await this.step("the agent's stop", () => this.agent.stop({ drainMs }));
    this.throwIfFaulted();
  }

  async cleanUp(): Promise<void> {
    for (const cleanUp of this.#cleanUps.splice(0)) await this.ask("clean-up", () => cleanUp());
  }
}

export function pluginsOf({ plugin, plugins = [] }: CheckOptions): readonly Plugin[] {
  return plugin ? [plugin, ...plugins] : plugins;
}
