import { z } from "zod";
import { expandPath } from "../config/field.ts";
import { loadConfig } from "../config/load.ts";
import { Batch, type EventInput } from "../events/batch.ts";
import type { LogWriter } from "../plugin/context.ts";
import { definePlugin, defineSource, type Plugin } from "../plugin/define.ts";
import { Registry } from "../plugin/registry.ts";
import { Agent, type StopOptions, type StopReport } from "../runtime/agent.ts";
import type { ComponentStatus } from "../runtime/monitor.ts";
import { Input } from "./input.ts";
import { literalsOf } from "./literals.ts";
import type { EmbeddedSettings } from "./settings.ts";

const NAME = "agent";
const INPUT = "input";
const INPUT_TYPE = "embedded";

/** An event, or only its body. */
type Puttable = EventInput | Uint8Array | string;

const logToStandardError: LogWriter = (level, component, message) => {
  if (level !== "debug") console.error("%s", `millrace ${level} ${component}: ${message}`);
};

/** An agent inside an application, which puts events into it. It has no global state, and listens to no signals. */
export class EmbeddedAgent {
  readonly #agent: Agent;
  readonly #input: Input;
  #stopped: Promise<StopReport> | undefined;

  private constructor(agent: Agent, input: Input) {
    this.#agent = agent;
    this.#input = input;
  }

  /** Rejects with all that is wrong with the settings. A component that cannot start is retried, as in any agent. */
  static async start<Plugins extends Plugin, Channel extends string>(
    settings: EmbeddedSettings<Plugins, Channel>,
  ): Promise<EmbeddedAgent> {
    const { plugins, stateDirectory, log = logToStandardError, input: routing, ...parts } = settings;
    if (!stateDirectory) throw new Error("stateDirectory is required: undelivered events are kept there");
    if (parts.sources?.[INPUT])
      throw new Error(`"${INPUT}" is the source behind put; give yours another name`);
    const input = new Input();
    const source = defineSource({
      type: INPUT_TYPE,
      config: z.object({}),
      create: (_, context) => input.sourceFor(context),
    });
    const registry = new Registry({ plugins: [definePlugin({ components: [source] }), ...plugins] });
    const channels = routing?.channels ?? Object.keys(parts.channels ?? {});
    const sources = {
      ...(channels.length > 0 && { [INPUT]: { ...routing, channels, type: INPUT_TYPE } }),
      ...parts.sources,
    };
    const literals = await literalsOf(NAME, { ...parts, sources }, registry);
    const { plan, problems } = await loadConfig({ files: [], literals, name: NAME, registry });
    if (!plan) throw new Error(problems.map(({ message }) => message).join("\n"));
    for (const { message } of problems) log("warn", NAME, message);

    const agent = await Agent.start(plan, { registry, stateDirectory: expandPath(stateDirectory), log });
    await agent.started.catch(async (error: unknown) => {
      await agent.stop({ drainMs: 0 });
      throw error;
    });
    if (channels.length === 0) input.close(new Error("input.channels is empty, so nothing can be put"));
    return new EmbeddedAgent(agent, input);
  }

  /**
   * Resolves once every required channel holds the events, a durable one on disk, and so waits while one is full.
   * Events keep the order of the calls. They are copied at once, so the caller may reuse its objects and buffers.
   */
  put(events: Puttable | readonly Puttable[] | Batch): Promise<void> {
    try {
      if (events instanceof Batch) return this.#input.putBatch(events);
      return this.#input.put(
        Array.isArray(events) ? Array.from(events, copyOf) : [copyOf(events as Puttable)],
      );
    } catch (error) {
      return Promise.reject(error);
    }
  }

  status(): ComponentStatus[] {
    return this.#agent.status();
  }

  /** Takes in what was already put, drains, and keeps what could not be delivered. A second call joins the first. */
  stop(options?: StopOptions): Promise<StopReport> {
    this.#input.close(new Error("the agent was stopped"));
    return (this.#stopped ??= this.#agent
      .stop(options)
      .finally(() => this.#input.abandon(new Error("the agent was stopped before it could take events in"))));
  }
}

/** It also checks the event, so that a bad one fails its own put and not those that share its batch. */
function copyOf(event: Puttable): EventInput {
  if (typeof event === "string") return { body: event };
  if (event instanceof Uint8Array) return { body: Buffer.from(event) };
  const { body: given, headers } = (event as EventInput | undefined) ?? {};
  const body = given instanceof Uint8Array ? Buffer.from(given) : given;
  if (typeof body !== "string" && !(body instanceof Uint8Array))
    throw new TypeError("an event's body must be text or bytes");
  if (!headers) return { body };
  const copy: Record<string, unknown> =
    headers instanceof Map ? Object.fromEntries(headers) : { ...(headers as object) };
  for (const name in copy) {
    if (typeof copy[name] !== "string") throw new TypeError(`the value of the header ${name} must be text`);
  }
  return { body, headers: copy as Record<string, string> };
}
