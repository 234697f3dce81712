import type { Logger } from "@millrace/core";

const CLEAR_LINE = "\r\u001b[K";
const BAR_WIDTH = 30;
const REDRAW_MS = 200;

let isVerbose = false;

function write(level: string, message: string): void {
  process.stderr.write(`${process.stderr.isTTY ? CLEAR_LINE : ""}${level} ${message}\n`);
}

/** Standard output is kept for results. */
export const log: Logger = {
  debug(message) {
    if (isVerbose) write("DEBUG", message);
  },
  info: (message) => write("INFO", message),
  warn: (message) => write("WARN", message),
  error: (message) => write("ERROR", message),
};

export function logVerbosely(): void {
  isVerbose = true;
}

/** On a terminal, draws a bar while `work` runs. `read` gives the number of rows that are done. */
export async function withProgress<T>(
  { total, read }: { readonly total: number | undefined; readonly read: () => number },
  work: () => Promise<T>,
): Promise<T> {
  if (!process.stderr.isTTY) return work();
  const started = performance.now();
  const draw = () => {
    const done = read();
    const share = total ? Math.min(1, done / total) : undefined;
    const bar = "#".repeat(Math.round((share ?? 0) * BAR_WIDTH)).padEnd(BAR_WIDTH, "-");
    const rate = Math.round((1000 * done) / (performance.now() - started + 1));
    const line = `${share === undefined ? "" : `[${bar}] ${Math.floor(100 * share)}% `}${done} rows, ${rate}/s`;
    process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
  };
  draw();
  const timer = setInterval(draw, REDRAW_MS);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    process.stderr.write(CLEAR_LINE);
  }
}
