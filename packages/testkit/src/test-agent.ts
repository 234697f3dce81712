import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  Agent,
  Batch,
  Condition,
  defineChannel,
  definePlugin,
  defineSink,
  defineSource,
  field,
  formatProblem,
  loadConfig,
  memoryStore,
  readDeadLetters,
  Registry,
  z,
  type AgentPlan,
  type ComponentKind,
  type ComponentStatus,
  type EventInput,
  type LoadedConfig,
  type Plugin,
  type Receipt,
  type ReloadReport,
  type SourceContext,
  type StopOptions,
  type StopReport,
} from "@millrace/core";

/** A source `r`, a channel `c` and a sink `k`, all of the type `test`. A test overrides what it is about. */
const BASE_CONFIG = `
a.sources = r
a.channels = c
a.sinks = k
a.sources.r.type = test
a.sources.r.channels = c
a.channels.c.type = test
a.sinks.k.type = test
a.sinks.k.channel = c
`;

export interface TestAgentOptions {
  readonly plugins?: readonly Plugin[];
}

export interface TextEvent {
  readonly headers: Record<string, string>;
  readonly body: string;
}

/**
 * A real agent called `a`, in this process and in a directory of its own, with the plugins under test. Its `test`
 * source emits what `emit` is given, its `test` channel takes a `capacity`, and its `test` sink keeps what it gets.
 * It can be stopped and started again with the same state.
 */
export class TestAgent {
  readonly directory = mkdtempSync(join(tmpdir(), "millrace-test-"));
  readonly stateDirectory = join(this.directory, "state");
  /** Each as `level component: message`. */
  readonly logs: string[] = [];
  readonly #registry: Registry;
  readonly #batches: { readonly sink: string; readonly batch: Batch }[] = [];
  readonly #sources = new Map<string, SourceContext>();
  readonly #released = new Condition();
  #isBlocked = false;
  #agent: Agent | undefined;
  #config = "";

  constructor({ plugins = [] }: TestAgentOptions = {}) {
    this.#registry = new Registry({ plugins: [this.#testPlugin(), ...plugins] });
  }

  /** The running agent. */
  get agent(): Agent {
    if (!this.#agent) throw new Error("the agent is not running");
    return this.#agent;
  }

  /** Checks config lines, laid over the base config. `${sys:dir}` in them is `directory`. */
  load(config: string): Promise<LoadedConfig> {
    const files = [
      { name: "base", content: BASE_CONFIG },
      { name: "config", content: config },
    ];
    return loadConfig({
      files,
      name: "a",
      registry: this.#registry,
      system: new Map([["dir", this.directory]]),
    });
  }

  async problems(config: string): Promise<string[]> {
    return (await this.load(config)).problems.map(formatProblem);
  }

  /** Starts with these config lines, or with the last ones. */
  async start(config = this.#config): Promise<void> {
    this.#agent = await Agent.start(await this.#plan(config), {
      registry: this.#registry,
      stateDirectory: this.stateDirectory,
      log: (level, component, message) => this.logs.push(`${level} ${component}: ${message}`),
    });
    await this.#agent.started;
  }

  /** Reloads the running agent with these config lines. */
  async reload(config: string): Promise<ReloadReport> {
    return this.agent.reload(await this.#plan(config));
  }

  async stop(options?: StopOptions): Promise<StopReport> {
    const { agent } = this;
    this.#agent = undefined;
    const stopped = agent.stop(this.#isBlocked ? { drainMs: 0, ...options } : options);
    this.#released.notify();
    return stopped;
  }

  /** Stops the agent if it runs, and removes its directory. */
  async dispose(): Promise<void> {
    if (this.#agent) await this.stop({ drainMs: 0 });
    await rm(this.directory, { recursive: true, force: true });
  }

  emit(events: Batch | readonly (EventInput | string)[], source = "r"): Receipt {
    const batch =
      events instanceof Batch
        ? events
        : Batch.from(events.map((event) => (typeof event === "string" ? { body: event } : event)));
    return this.#sources.get(source)!.emit(batch);
  }

  /** Makes `test` sinks hang until `unblock`. A write that is hanging at a stop fails. */
  block(): void {
    this.#isBlocked = true;
  }

  unblock(): void {
    this.#isBlocked = false;
    this.#released.notify();
  }

  /** What a `test` sink was given, over all runs. By default, what all of them were. */
  batches(sink?: string): Batch[] {
    return this.#batches
      .filter((write) => sink === undefined || write.sink === sink)
      .map(({ batch }) => batch);
  }

  bodies(sink?: string): string[] {
    return this.batches(sink).flatMap(({ bodies }) =>
      Array.from({ length: bodies.length }, (_, row) => bodies.text(row)!),
    );
  }

  events(sink?: string): TextEvent[] {
    return this.batches(sink).flatMap(textEventsOf);
  }

  async deadLetters(): Promise<(TextEvent & { reason: string })[]> {
    const all = [];
    for await (const { batch, cause } of readDeadLetters(this.stateDirectory, console)) {
      for (const event of textEventsOf(batch)) all.push({ ...event, reason: cause.reason });
    }
    return all;
  }

  status(kind: ComponentKind, name?: string): ComponentStatus {
    const found = this.agent
      .status()
      .find((status) => status.kind === kind && (name ?? status.name) === status.name);
    if (!found) throw new Error(`there is no ${kind} ${name ?? ""}`);
    return found;
  }

  async #plan(config: string): Promise<AgentPlan> {
    const { plan, problems } = await this.load((this.#config = config));
    if (!plan) throw new Error(problems.map(formatProblem).join("\n"));
    return plan;
  }

  #testPlugin(): Plugin {
    const source = defineSource({
      type: "test",
      config: z.object({}),
      create: (_, context) => ({ start: () => void this.#sources.set(context.name, context) }),
    });
    const channel = defineChannel({
      type: "test",
      config: z.object({ capacity: field.integer({ min: 1 }).default(10_000) }),
      create: ({ capacity }) => memoryStore({ events: capacity, bytes: Infinity, keepAliveMs: 3000 }),
    });
    const sink = defineSink({
      type: "test",
      config: z.object({}),
      create: (_, { name }) => ({
        write: async (batch, signal) => {
          await this.#released.until(() => !this.#isBlocked || !this.#agent, signal);
          if (this.#isBlocked) throw new Error("the test sink is blocked");
          this.#batches.push({ sink: name, batch });
        },
      }),
    });
    return definePlugin({ components: [source, channel, sink] });
  }
}

function textEventsOf(batch: Batch): TextEvent[] {
  return Array.from(batch, ({ headers, body }) => ({ headers: { ...headers }, body: body.toString() }));
}
