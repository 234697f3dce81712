import { createContext, Script, type Context } from "node:vm";
import type { Column } from "../../events/column.ts";
import type { JavaRegex } from "../../java/regex/index.ts";
import { errorCode } from "../../plugin/errors.ts";
import { Rejections } from "./rejections.ts";

/** Work that cannot exceed this many steps, a fraction of a second, goes without a timer, which costs a thread. */
const UNTIMED_STEPS = 1e8;
/** The processor time of one try at one row is the patience, plus this for each of its bytes. */
const MS_PER_BYTE = 0.002;
const MOST_PATIENCE_MS = 512;
const LEAST_PATIENCE_MS = 1;
/** One pause for garbage collection, or another thread's work, must not condemn a row. */
const TRIES = 2;
/** A timer counts wall time, of which a process never gets quite all. */
const MARGIN = 1.2;
/** Patience shrinks each time a batch has used this much, and returns once there is no trouble for as long. */
const PERIOD_MS = 10_000;

/**
 * Keeps a regex from holding the agent up. Only processor time counts, so a busy machine rejects nothing. Each
 * rejection shrinks the patience with the next row, so a run of bad rows costs milliseconds each, not seconds.
 */
export class RegexGuard {
  readonly #regex: JavaRegex;
  /** The most steps for a row, by the number of bits in its size. */
  readonly #steps = new Float64Array(33);
  #patienceMs = MOST_PATIENCE_MS;
  #troubleAt = 0;

  constructor(regex: JavaRegex) {
    this.#regex = regex;
  }

  /** Calls `visit` for each row, and returns those given up on. A visit may be cut off anywhere, and repeated. */
  forEach(texts: Column, visit: (row: number) => void): Rejections {
    const rejections = new Rejections();
    const { length } = texts;
    if (this.#isSurelyQuick(texts)) {
      for (let row = 0; row < length; row++) visit(row);
      return rejections;
    }
    if (performance.now() - this.#troubleAt > PERIOD_MS) this.#patienceMs = MOST_PATIENCE_MS;

    let row = 0;
    const visitRest = () => {
      for (; row < length; row++) visit(row);
    };
    for (let failedTries = 0, stretch = MARGIN, periodMs = 0; row < length;) {
      const first = row;
      const allowedMs = this.#patienceMs + MS_PER_BYTE * texts.sizeOf(row);
      const usedMs = runFor(Math.ceil(allowedMs * stretch), visitRest);
      // The next try gets the wall time in which, at this share of the processor, it could use its allowance.
      stretch = Math.max(MARGIN, stretch * Math.min(2, (MARGIN * allowedMs) / usedMs));
      if (row > first) {
        failedTries = 0;
      } else if (usedMs >= allowedMs && ++failedTries === TRIES) {
        rejections.add(row++, `the regex ${this.#regex.pattern} takes too long on this event`);
        failedTries = 0;
        this.#losePatience();
      }
      if ((periodMs += usedMs) > PERIOD_MS) {
        periodMs = 0;
        this.#losePatience();
      }
    }
    return rejections;
  }

  #losePatience(): void {
    this.#patienceMs = Math.max(LEAST_PATIENCE_MS, this.#patienceMs / 4);
    this.#troubleAt = performance.now();
  }

  #isSurelyQuick(texts: Column): boolean {
    let steps = 0;
    for (let row = 0; row < texts.length && steps <= UNTIMED_STEPS; row++) {
      const bits = 32 - Math.clz32(texts.sizeOf(row));
      steps += this.#steps[bits] ||= this.#regex.mostSteps(2 ** bits);
    }
    return steps <= UNTIMED_STEPS;
  }
}

let timed: { readonly script: Script; readonly context: Context } | undefined;

/** Runs `work` until it ends or the time is up, and returns the processor time used, in milliseconds. */
function runFor(timeout: number, work: () => void): number {
  const { script, context } = (timed ??= { script: new Script("work()"), context: createContext() });
  context.work = work;
  const before = process.cpuUsage();
  try {
    script.runInContext(context, { timeout });
  } catch (error) {
    if (errorCode(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
  } finally {
    context.work = undefined;
  }
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}
