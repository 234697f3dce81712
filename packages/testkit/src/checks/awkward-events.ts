import type { Batch, EventInput } from "@millrace/core";

/** Legal events that careless code mishandles. */
export const AWKWARD_EVENTS: readonly EventInput[] = [
  { body: "" },
  { body: "naïve ✓ 𝄞", headers: { clé: "värde ✓", empty: "" } },
  { body: Uint8Array.from({ length: 256 }, (_, byte) => byte) },
  { body: "two\r\nlines\n", headers: new Map([["__proto__", "data"]]) },
  { body: "x".repeat(70_000) },
];

/** Each event as a text that is equal only for equal events. */
export function fingerprintsOf(batch: Batch): string[] {
  return Array.from(batch, ({ headers, body }) =>
    JSON.stringify([
      Object.entries(headers).toSorted(([a], [b]) => (a < b ? -1 : 1)),
      body.toString("latin1"),
    ]),
  );
}
