/** Enough to tell the protocols apart. */
export const OPENING_BYTES = 12;

/** What the first bytes of a connection are, other than the protocol that was expected, and what to do about it. */
export function describeMismatch(opening: Buffer, expected: string, isDeflated: boolean): string | undefined {
  const found = recognise(opening);
  if (found === "TLS") return "it seems to use TLS; set ssl alike at both ends";
  if (found === "deflate")
    return isDeflated ? undefined : "it seems to compress; set compression-type alike at both ends";
  if (found === expected)
    return isDeflated ? "it seems not to compress; set compression-type alike at both ends" : undefined;
  return found && `it seems to speak ${found}, not ${expected}`;
}

function recognise(opening: Buffer): string | undefined {
  const text = opening.toString("latin1");
  const hex = opening.toString("hex");
  if (/^(GET|HEAD|POST|PUT|OPTIONS|PRI) |^HTTP\//.test(text)) return "HTTP";
  if (/^1[56]030[0-4]/.test(hex)) return "TLS";
  if (/^78(01|5e|9c|da)/.test(hex)) return "deflate";
  if (/^.{8}82/.test(hex)) return "compact Thrift";
  if (/^.{8}8001/.test(hex)) return "binary Thrift";
  if (/^.{8}0000/.test(hex)) return "Avro";
  return /^[ -~\t\r\n]+$/.test(text) ? "plain text" : undefined;
}
