import type { EventView } from "@millrace/core";
import { element, type Child } from "./dom.ts";

/** An event's headers and body, for a row of a list. */
export function eventText({ headers, body, bodyBase64, cutFrom }: EventView): Child[] {
  const pairs = Object.entries(headers).map(([name, value]) => `${name}=${value}`);
  return [
    pairs.length > 0 && element("span", "muted", `{${pairs.join(", ")}} `),
    body === undefined && element("span", "muted", "not UTF-8, in Base64: "),
    element("span", "", body ?? bodyBase64),
    cutFrom !== undefined && element("span", "muted", `… ${cutFrom} bytes in all`),
  ];
}
