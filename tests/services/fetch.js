import { fetchFlume } from "./flume/flume.js";

/** Vitest calls this once, before any test. */
export function setup() {
  fetchFlume();
}
