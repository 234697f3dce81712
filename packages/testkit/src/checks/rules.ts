import { describeError, type Kind } from "@millrace/core";
import { freePort } from "../free-port.ts";
import { HandleWatch } from "./handles.ts";
import type { Awaitable, CheckOptions } from "./options.ts";
import { Trial } from "./trial.ts";

const LEAK_RULE = "leaves no handle open";
/** How long a handle that is closing may take to go. */
const CLOSING_MS = 3000;

/** By name. A rule throws if it is broken; one that does not apply is falsy. */
export type Rules<K extends Kind> = Readonly<
  Record<string, ((trial: Trial<K>) => Awaitable<void>) | false | null | undefined>
>;

export interface BrokenRule {
  readonly rule: string;
  readonly reason: string;
}

export class ConformanceError extends Error {
  override readonly name = "ConformanceError";
  readonly broken: readonly BrokenRule[];

  constructor(subject: string, broken: readonly BrokenRule[]) {
    const lines = broken.map(({ rule, reason }) => `\n- ${rule}: ${reason}`);
    super(`${subject} breaks ${broken.length === 1 ? "a rule" : `${broken.length} rules`}:${lines.join("")}`);
    this.broken = broken;
  }
}

/** Tries each rule in a trial of its own, and looks for leaks after each. Resolves to the names of the rules. */
export async function checkRules<K extends Kind>(
  kind: K,
  options: CheckOptions,
  rules: Rules<K>,
): Promise<string[]> {
  const checked: string[] = [];
  const broken: BrokenRule[] = [];
  let leak: BrokenRule | undefined;
  for (const [rule, attempt] of Object.entries(rules)) {
    if (!attempt) continue;
    checked.push(rule);
    const trial = new Trial<K>(options, await freePort());
    const handles = new HandleWatch(trial.sandbox.directory);
    try {
      await trial.configure(kind);
      try {
        await handles.run(() => attempt(trial));
        trial.throwIfFaulted();
        const isFreed = () => handles.open().length === 0;
        if (!leak && !(await trial.comesTrue(isFreed, Math.min(CLOSING_MS, trial.timeoutMs)))) {
          leak = { rule: LEAK_RULE, reason: `${[...new Set(handles.open())].join(", ")}, after "${rule}"` };
        }
      } catch (error) {
        broken.push({ rule, reason: describeError(error) });
      }
    } finally {
      // An agent that cannot stop has already broken the rule that ran it.
      await trial.step("the agent's stop", () => trial.agent.dispose()).catch(() => {});
      handles.end();
      await trial.cleanUp();
    }
  }
  if (leak) broken.push(leak);
  if (broken.length > 0) throw new ConformanceError(`the ${kind} "${options.type}"`, broken);
  return [...checked, LEAK_RULE];
}
