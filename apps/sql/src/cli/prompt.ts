import { createInterface } from "node:readline";

/** Reads a line from the terminal without showing it, or from standard input if that is no terminal. */
export async function askPassword(): Promise<string> {
  const { isTTY } = process.stdin;
  // With no output, a terminal's keys are not echoed.
  const lines = createInterface({ input: process.stdin, terminal: isTTY });
  lines.on("SIGINT", () => lines.close());
  if (isTTY) process.stderr.write("Enter password: ");
  try {
    for await (const line of lines) return line;
    throw new Error("no password was entered; where no one can type it, use --password-file");
  } finally {
    lines.close();
    if (isTTY) process.stderr.write("\n");
  }
}
