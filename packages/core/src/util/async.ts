export interface Deferred<T = void> {
  readonly promise: Promise<T>;
  resolve(this: void, value: T): void;
  reject(this: void, error: unknown): void;
}

/** A promise to settle from outside. Nobody is obliged to await it. */
export function deferred<T = void>(): Deferred<T> {
  let resolve!: (value: T) => void;
  let reject!: (error: unknown) => void;
  const promise = new Promise<T>((...settle) => ([resolve, reject] = settle));
  return { promise: unwatched(promise), resolve, reject };
}

/** Marks a promise whose rejection may go unheard without ending the process. */
export function unwatched<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => {});
  return promise;
}

/** Resolves after `milliseconds`, or at once when `signal` aborts. */
export function sleep(milliseconds: number, signal?: AbortSignal): Promise<void> {
  return new Condition().until(() => false, signal, milliseconds);
}

/** Stops waiting for `work` when `signal` aborts, and throws its reason. The work itself goes on. */
export function untilAborted<T>(work: Promise<T> | T, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    else signal.addEventListener("abort", abort);
    void Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", abort));
  });
}

/** Throws an error that names `what` unless `work` settles in time. The work itself goes on. */
export async function within<T>(milliseconds: number, what: string, work: Promise<T> | T): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(`${what} took longer than ${milliseconds} ms`)), milliseconds);
  });
  try {
    return await Promise.race([work, late]);
  } finally {
    clearTimeout(timer);
  }
}

/** Lets code wait for a state that others change. They call `notify` after each change. */
export class Condition {
  readonly #listeners = new Set<() => void>();

  notify(): void {
    for (const listener of this.#listeners) listener();
  }

  /** Returns the function that ends the subscription. */
  listen(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Resolves once `isMet` holds, `signal` aborts or `milliseconds` have passed. */
  until(isMet: () => boolean, signal?: AbortSignal, milliseconds?: number): Promise<void> {
    if (signal?.aborted || isMet()) return Promise.resolve();
    return new Promise((resolve) => {
      const finish = () => {
        unlisten();
        clearTimeout(timer);
        signal?.removeEventListener("abort", finish);
        resolve();
      };
      const unlisten = this.listen(() => {
        if (isMet()) finish();
      });
      const timer = milliseconds === undefined ? undefined : setTimeout(finish, milliseconds);
      signal?.addEventListener("abort", finish);
    });
  }
}

/** Runs a job one at a time. All who ask while it runs share the next run, which is how syncs are shared. */
export class SharedRuns {
  readonly #job: () => Promise<void>;
  #current: Promise<unknown> = Promise.resolve();
  #next: Promise<void> | undefined;

  constructor(job: () => Promise<void>) {
    this.#job = job;
  }

  /** Settles as a run that starts after this call does. */
  request(): Promise<void> {
    if (!this.#next) {
      this.#next = this.#current.then(() => {
        this.#next = undefined;
        return this.#job();
      });
      this.#current = this.#next.catch(() => {});
    }
    return this.#next;
  }

  /** Resolves once the runs requested so far have settled. */
  async idle(): Promise<void> {
    await this.#current;
  }
}
