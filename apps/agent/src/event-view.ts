import { isUtf8 } from "node:buffer";
import type { Cause, DeadLetterView, Event, EventView, Letters } from "@millrace/core";
import { bodyAsJson } from "./print.ts";

/** An event in a form that JSON can carry without loss. */
export function viewOf({ headers, body }: Event): EventView {
  return { headers, ...bodyAsJson(body) };
}

/** Masks the names and values of its headers, and its body whether or not that is UTF-8. */
export function maskedEvent({ headers, body }: Event, mask: (text: string) => string): Event {
  const encoding = isUtf8(body) ? "utf8" : "latin1";
  return {
    headers: Object.fromEntries(Object.entries(headers).map(([name, value]) => [mask(name), mask(value)])),
    body: Buffer.from(mask(body.toString(encoding)), encoding),
  };
}

export function letterViewOf(
  { shelf, first, batch, cause }: Letters,
  row: number,
  view = viewOf,
): DeadLetterView {
  return {
    id: `${shelf[0]}${first + row}`,
    time: new Date(cause.time).toISOString(),
    from: componentOf(cause),
    reason: cause.reason,
    ...view(batch.event(row)),
  };
}

export function componentOf(cause: Cause): string {
  if ("source" in cause) return `source ${cause.source}`;
  return "sink" in cause ? `sink ${cause.sink}` : `channel ${cause.channel}`;
}

/** Text that cannot move a terminal's cursor, or reorder what is around it. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, (character) =>
    character < " "
      ? JSON.stringify(character).slice(1, -1)
      : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
