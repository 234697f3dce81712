import { inFlumeOrder, type Event } from "@millrace/core";

const ROW_BYTES = 16;
const LONGEST_TEXT_BYTES = 4096;

/**
 * Flume's line for an event. With `maxBytes` the body is Flume's dump of that many bytes. Without, it is the
 * dump's first row, but with the whole text in place of that row's sixteen characters.
 */
export function describeEvent({ headers, body }: Event, maxBytes: number | undefined): string {
  const pairs = inFlumeOrder(Object.keys(headers)).map((name) => printable(`${name}=${headers[name]}`));
  const shown =
    maxBytes === undefined && body.length > ROW_BYTES ? wholeLine(body) : dump(body.subarray(0, maxBytes));
  return `Event: { headers:{${pairs.join(", ")}} body:${shown} }`;
}

function dump(bytes: Buffer): string {
  let text = "";
  for (let offset = 0; offset < bytes.length; offset += ROW_BYTES) {
    const row = bytes.subarray(offset, offset + ROW_BYTES);
    if (offset > 0) text += `\n${offset.toString(16).toUpperCase().padStart(8, "0")}`;
    text += ` ${hex(row)}${row.toString("latin1").replace(/[^ -~]/g, ".")}`;
  }
  return text;
}

function wholeLine(body: Buffer): string {
  const cut = body.length > LONGEST_TEXT_BYTES ? `... (${body.length} bytes)` : "";
  return ` ${hex(body.subarray(0, ROW_BYTES))}${printable(body.toString("utf8", 0, LONGEST_TEXT_BYTES))}${cut}`;
}

function hex(row: Buffer): string {
  return row
    .toString("hex")
    .toUpperCase()
    .replace(/../g, "$& ")
    .padEnd(3 * ROW_BYTES);
}

/** An event's text must not start a line of the log or drive the terminal. */
function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, ".");
}
