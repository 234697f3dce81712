import { defineHttpHandler, refuseRequest, z, type Batch, type HttpRequest } from "@millrace/core";
import { splitLines } from "@millrace/lines";
import { checkCount } from "./limits.ts";
import { utf8Of } from "./text.ts";

/** Checking a line builds its value, which can take many times its size. */
const MAX_JSON_LINE_BYTES = 8 * 1024 * 1024;
const UNCOUNTED_BYTES = 1_000_000;

export const lines = defineHttpHandler({
  type: "lines",
  config: z.object({}),
  create: () => ({ events: (request) => [linesOf(request)] }),
});

export const ndjson = defineHttpHandler({
  type: "ndjson",
  config: z.object({}),
  create: () => ({
    events(request) {
      const batch = linesOf(request);
      return [batch.filter((row) => holdsJson(batch, row))];
    },
  }),
});

function linesOf(request: HttpRequest): Batch {
  const data = utf8Of(request);
  if (data.length > UNCOUNTED_BYTES) {
    for (let at = 0, count = 1; at < data.length; at = data.indexOf(0x0a, at) + 1 || data.length)
      checkCount("events", count++);
  }
  return splitLines(data, { maxLineBytes: data.length + 1 }, { rest: "line" }).batch;
}

/** False for a blank line. Any other that is not JSON refuses the request. */
function holdsJson({ bodies }: Batch, row: number): boolean {
  if (bodies.sizeOf(row) > MAX_JSON_LINE_BYTES)
    throw refuseRequest(`line ${row + 1} is longer than ${MAX_JSON_LINE_BYTES} bytes`, 413);
  const text = bodies.text(row)!;
  if (text.trim() === "") return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    // The parser's own message quotes the line.
    throw refuseRequest(`line ${row + 1} is not one whole JSON value`);
  }
}
