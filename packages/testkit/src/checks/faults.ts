import { retryAfter } from "@millrace/core";
import type { Awaitable } from "./options.ts";

/** A failure that the runtime retries at once. */
export function injectedFailure(): Error {
  return retryAfter(0, "a failure that the test kit injected");
}

/** Makes one call of a component fail, either in its place or once it has done its work. */
export class Faults<Method extends string> {
  #armed: { readonly when: "before" | "after"; readonly method: Method } | undefined;

  get isArmed(): boolean {
    return this.#armed !== undefined;
  }

  arm(when: "before" | "after", method: Method): void {
    this.#armed = { when, method };
  }

  async around<T>(method: Method, call: () => Awaitable<T>): Promise<T> {
    this.#strike("before", method);
    const result = await call();
    this.#strike("after", method);
    return result;
  }

  #strike(when: "before" | "after", method: Method): void {
    if (this.#armed?.when !== when || this.#armed.method !== method) return;
    this.#armed = undefined;
    throw injectedFailure();
  }
}
