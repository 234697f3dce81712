/** What all of a source's connections may hold together, beyond the size of the largest call allowed. */
const SHARED_BYTES = 64 << 20;

/** One connection's part of the memory. */
export interface MemoryShare {
  /** Sets how much it holds. Throws, and then holds nothing, if that is more than is left. */
  hold(bytes: number): void;
}

/** Bounds the memory of the calls that a source is reading. */
export class MemoryBudget {
  readonly #limit: number;
  #heldBytes = 0;

  constructor(maxMessageBytes: number) {
    this.#limit = maxMessageBytes + SHARED_BYTES;
  }

  share(): MemoryShare {
    let own = 0;
    return {
      hold: (bytes) => {
        const others = this.#heldBytes - own;
        const fits = others + bytes <= this.#limit;
        own = fits ? bytes : 0;
        this.#heldBytes = others + own;
        if (!fits)
          throw new Error(`too much is being sent at once: all clients' calls may hold ${this.#limit} bytes`);
      },
    };
  }
}
