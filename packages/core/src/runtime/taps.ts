import type { Batch } from "../events/batch.ts";

/**
 * Where events can be watched: as a source read them (`input`), after its interceptors (`source`), as they are put in
 * a `channel`, and as a `sink` is given them, again at each retry.
 */
export type TapPlace = "input" | "source" | "channel" | "sink";

/** Those who watch events pass. They go by name, and so outlast a reload. */
export class Taps {
  readonly #listeners = new Set<{ place: TapPlace; name: string; listener: (batch: Batch) => void }>();

  /** Returns the function that removes the listener. */
  add(place: TapPlace, name: string, listener: (batch: Batch) => void): () => void {
    const tap = { place, name, listener };
    this.#listeners.add(tap);
    return () => void this.#listeners.delete(tap);
  }

  show(place: TapPlace, name: string, batch: Batch): void {
    for (const tap of this.#listeners) {
      try {
        if (tap.place === place && tap.name === name) tap.listener(batch);
      } catch {
        // Whoever only watches must not fail the flow.
        this.#listeners.delete(tap);
      }
    }
  }
}
