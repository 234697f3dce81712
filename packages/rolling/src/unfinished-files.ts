import { describeError, SharedRuns, type SinkContext } from "@millrace/core";
import type { EditableFileSystem } from "@millrace/files";
import { fewAtOnce } from "./few-at-once.ts";
import type { FileState } from "./file-state.ts";
import type { RollingPlan } from "./plan.ts";
import { publishFile, recoverFile } from "./recover-file.ts";

const FIRST_RETRY_MS = 1000;
const DEFAULT_LONGEST_RETRY_MS = 180_000;
const STUCK = "FilesUnfinished";

/**
 * Files that take no more events, and are still to be cut back or renamed. One that resists is tried again and again,
 * and stays in the sink's state meanwhile, while events go on to new files.
 */
export class UnfinishedFiles {
  readonly #files: EditableFileSystem;
  readonly #plan: RollingPlan;
  readonly #context: SinkContext;
  readonly #waiting = new Set<FileState>();
  readonly #stuck = new Set<FileState>();
  readonly #retries = new SharedRuns(() => this.#retry());
  readonly #underWay = new Set<Promise<unknown>>();
  #retryMs = FIRST_RETRY_MS;
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(files: EditableFileSystem, plan: RollingPlan, context: SinkContext) {
    this.#files = files;
    this.#plan = plan;
    this.#context = context;
  }

  get states(): Iterable<FileState> {
    return this.#waiting;
  }

  /** For files that an earlier instance left. Resolves after one attempt at each, and never fails. */
  recover(states: readonly FileState[]): Promise<void> {
    return this.#attempt(states, (state) => this.#recover(state));
  }

  /** For files that are closed and committed. Resolves likewise. */
  publish(states: readonly FileState[]): Promise<void> {
    return this.#attempt(states, (state) => publishFile(this.#files, state));
  }

  /** Starts nothing more, and resolves once what is under way has ended. */
  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    await Promise.all(this.#underWay);
    if (this.#stuck.size > 0) this.#context.count(STUCK, -this.#stuck.size);
    this.#stuck.clear();
  }

  async #attempt(states: readonly FileState[], finish: (state: FileState) => Promise<void>): Promise<void> {
    for (const state of states) this.#waiting.add(state);
    const failures: string[] = [];
    const attempts = fewAtOnce(states, async (state) => {
      if (this.#isClosed) return;
      try {
        await finish(state);
        this.#waiting.delete(state);
        if (this.#stuck.delete(state)) this.#context.count(STUCK, -1);
      } catch (error) {
        failures.push(`${state.path}: ${describeError(error)}`);
        if (!this.#stuck.has(state)) this.#context.count(STUCK);
        this.#stuck.add(state);
      }
    });
    this.#underWay.add(attempts);
    await attempts;
    this.#underWay.delete(attempts);
    if (failures.length === 0 || this.#isClosed) return;
    const others = failures.length > 1 ? `${failures.length} files, among them ` : "";
    this.#context.log.warn(`will try again to finish ${others}${failures[0]}`);
    this.#timer ??= setTimeout(() => void this.#retries.request(), this.#retryMs);
  }

  async #retry(): Promise<void> {
    this.#timer = undefined;
    this.#retryMs = Math.min(2 * this.#retryMs, this.#plan.retryMs ?? DEFAULT_LONGEST_RETRY_MS);
    await this.recover([...this.#stuck]);
    if (this.#stuck.size > 0 || this.#isClosed) return;
    this.#retryMs = FIRST_RETRY_MS;
    this.#context.requestSync();
  }

  async #recover(state: FileState): Promise<void> {
    const note = await (state.root === this.#plan.root
      ? recoverFile(this.#files, state, this.#plan.format.terminator)
      : this.#recoverElsewhere(state));
    if (note) this.#context.log.warn(note);
  }

  /** The file system that the config used to name may be gone for good, so it gets one attempt. */
  async #recoverElsewhere(state: FileState): Promise<string | undefined> {
    try {
      const files = await this.#plan.openFileSystem(state.root);
      return await recoverFile(files, state, this.#plan.format.terminator).finally(() => files.close());
    } catch (error) {
      return `could not check ${state.root}${state.path}, where this sink wrote before; if it is still there, its first ${state.length} bytes are committed: ${describeError(error)}`;
    }
  }
}
