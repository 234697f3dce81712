import { Queue } from "@millrace/core";

/** Lets a fixed number of tasks run at once, in the order of their arrival. */
export class Slots {
  readonly #waiting = new Queue<() => void>();
  #free: number;

  constructor(count: number) {
    this.#free = count;
  }

  get isWanted(): boolean {
    return this.#waiting.length > 0;
  }

  async run<T>(task: () => Promise<T>): Promise<T> {
    if (this.#free > 0) this.#free--;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    try {
      return await task();
    } finally {
      if (this.isWanted) this.#waiting.shift()!();
      else this.#free++;
    }
  }
}
