import { randomUUID } from "node:crypto";
import type { ConfigProvider } from "@millrace/core";
import type { Awaitable, CheckOptions, Sandbox } from "./options.ts";
import { checkRules } from "./rules.ts";
import type { Trial } from "./trial.ts";

type ProviderTrial = Trial<"config_provider">;

/** Not UTF-8, and with a line ending that must not be changed. */
const CONTENTS = [Buffer.from("a.x = caf\xe9\r\n", "latin1"), Buffer.from("a.x = 2\n")] as const;
const SILENT = { debug() {}, info() {}, warn() {}, error() {} };

export interface ConfigProviderCheck extends CheckOptions {
  /** Stores an agent's config behind the provider's back. By default, another instance's `write` does. */
  readonly store?: (agent: string, content: Uint8Array, sandbox: Sandbox) => Awaitable<void>;
  /** Cuts the provider off from its service, and returns the function that ends the outage. */
  readonly interrupt?: (sandbox: Sandbox) => Awaitable<() => Awaitable<void>>;
}

/** Resolves to the rules that a config provider keeps, or throws a `ConformanceError` that names those it breaks. */
export function checkConfigProvider(options: ConfigProviderCheck): Promise<string[]> {
  const { interrupt } = options;

  async function using(
    trial: ProviderTrial,
    use: (provider: ConfigProvider) => Promise<void>,
  ): Promise<void> {
    const provider = trial.component.create({ log: SILENT });
    await use(provider).finally(() => trial.step("close", () => provider.close()));
  }
  const rule =
    (use: (trial: ProviderTrial, provider: ConfigProvider, agent: string) => Promise<void>) =>
    (trial: ProviderTrial) =>
      using(trial, (provider) => use(trial, provider, `checked-${randomUUID()}`));

  async function store(trial: ProviderTrial, agent: string, content: Uint8Array): Promise<void> {
    if (options.store) return options.store(agent, content, trial.sandbox);
    await using(trial, async (other) => {
      if (!other.write) throw new Error("it cannot write, so the test must give `store`");
      await trial.step("write", () => other.write!(agent, content));
    });
  }

  async function expectRead(trial: ProviderTrial, provider: ConfigProvider, agent: string, content?: Buffer) {
    const read = await trial.step("read", () => provider.read(agent));
    if (read?.length !== content?.length || (read && !content!.equals(read)))
      throw new Error(
        content ? "it read other bytes than were stored" : "it read a config that was never stored",
      );
  }

  /** As an agent does, this reads at each call of the watch. */
  function follow(trial: ProviderTrial, provider: ConfigProvider, agent: string) {
    const seen: (Uint8Array | undefined)[] = [];
    provider.watch?.(
      agent,
      () =>
        void provider.read(agent).then(
          (content) => seen.push(content),
          () => {},
        ),
    );
    return async (content: Buffer | undefined, when: string) => {
      const isSeen = () => seen.some((read) => (read && content ? content.equals(read) : read === content));
      if (provider.watch && !(await trial.comesTrue(isSeen, trial.timeoutMs)))
        throw new Error(`its watch was not called ${when}`);
    };
  }

  return checkRules("config_provider", options, {
    "closes before any use, and twice": rule((trial, provider) =>
      trial.step("close", () => provider.close()),
    ),
    "gives each agent a lasting place of its own": rule((trial, provider, agent) =>
      using(trial, async (other) => {
        if (provider.placeOf(agent) !== other.placeOf(agent))
          throw new Error("two instances name two places");
        if (provider.placeOf(agent) === provider.placeOf("other"))
          throw new Error("two agents have one place");
      }),
    ),
    "reads the bytes last stored for an agent, and none for another": rule(async (trial, provider, agent) => {
      for (const content of CONTENTS) {
        await store(trial, agent, content);
        await expectRead(trial, provider, agent, content);
      }
      await expectRead(trial, provider, `${agent}-other`);
    }),
    "tells of a config's creation and of each change": rule(async (trial, provider, agent) => {
      const expectSeen = follow(trial, provider, agent);
      await expectSeen(undefined, "once it was in place");
      for (const content of CONTENTS) {
        await store(trial, agent, content);
        await expectSeen(content, "after a change");
      }
    }),
    "does not take an outage for a missing config, and goes on after it":
      interrupt &&
      rule(async (trial, provider, agent) => {
        await store(trial, agent, CONTENTS[0]);
        const expectSeen = follow(trial, provider, agent);
        await expectSeen(CONTENTS[0], "once it was in place");
        const restore = await interrupt(trial.sandbox);
        const isMissing = () =>
          provider.read(agent).then(
            (content) => !content,
            () => false,
          );
        if (await trial.step("a read in an outage", isMissing).finally(async () => restore()))
          throw new Error("it said that there is no config");
        await store(trial, agent, CONTENTS[1]);
        await expectSeen(CONTENTS[1], "after an outage");
        await expectRead(trial, provider, agent, CONTENTS[1]);
      }),
  });
}
