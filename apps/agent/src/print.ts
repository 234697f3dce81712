import { isUtf8 } from "node:buffer";
import { once } from "node:events";

/** Writes a line to standard output, and waits for a slow reader. */
export async function print(line: string | Uint8Array): Promise<void> {
  const data = typeof line === "string" ? `${line}\n` : Buffer.concat([line, Buffer.from("\n")]);
  if (!process.stdout.write(data)) await once(process.stdout, "drain");
}

export function bodyAsJson(body: Buffer): { body: string } | { bodyBase64: string } {
  return isUtf8(body) ? { body: body.toString() } : { bodyBase64: body.toString("base64") };
}
