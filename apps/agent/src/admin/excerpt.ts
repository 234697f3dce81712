import { isUtf8 } from "node:buffer";
import type { Event, EventView } from "@millrace/core";

const MOST_SHOWN = 16 * 1024;
/** What is masked before the cut, so that a secret which lies across it is still found. */
const MOST_READ = 2 * MOST_SHOWN;

/** An event as the admin listener shows it: the config's secrets masked, and a long body or header cut. */
export function excerptOf({ headers, body }: Event, redact: (text: string) => string): EventView {
  const shown = (text: string) => redact(text.slice(0, MOST_READ)).slice(0, MOST_SHOWN);
  const encoding = isUtf8(body) ? "utf8" : "latin1";
  const text = redact(body.toString(encoding, 0, MOST_READ));
  const start = Buffer.from(text, encoding).subarray(0, MOST_SHOWN);
  return {
    headers: Object.fromEntries(Object.entries(headers).map(([name, value]) => [shown(name), shown(value)])),
    ...(encoding === "utf8" ? { body: start.toString() } : { bodyBase64: start.toString("base64") }),
    ...(body.length > MOST_SHOWN && { cutFrom: body.length }),
  };
}
