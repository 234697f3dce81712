import type { LogLevel, LogWriter } from "@millrace/core";

export const LOG_LEVELS = ["debug", "info", "warn", "error", "off"] as const;
export const LOG_FORMATS = ["text", "json"] as const;

export interface LogOptions {
  readonly level: (typeof LOG_LEVELS)[number];
  readonly format: (typeof LOG_FORMATS)[number];
}

const COLOURS: Record<LogLevel, number> = { debug: 90, info: 32, warn: 33, error: 31 };
const LOG4J_LEVELS: Record<string, LogOptions["level"]> = { all: "debug", trace: "debug", fatal: "error" };

/** The level in a value of `flume.root.logger`, such as `INFO,console`. */
export function levelOfRootLogger(value: string | undefined): LogOptions["level"] | undefined {
  const name = value?.split(",")[0]!.trim().toLowerCase() ?? "";
  return (
    LOG_LEVELS.find((level) => level === name) ??
    (Object.hasOwn(LOG4J_LEVELS, name) ? LOG4J_LEVELS[name] : undefined)
  );
}

/** Writes log lines to standard error. */
export function createLogWriter({ level: least, format }: LogOptions): LogWriter {
  const { stderr } = process;
  const isColoured = stderr.isTTY && stderr.hasColors();
  let failure: Error | undefined;
  let written: Promise<void> = Promise.resolve();
  // A closed terminal or a full disk must not end the agent.
  stderr.on("error", () => {});

  function lineOf(level: LogLevel, component: string, message: string): string {
    const time = new Date().toISOString();
    if (format === "json") return JSON.stringify({ time, level, component, message });
    const label = level.toUpperCase().padEnd(5);
    return `${time} ${isColoured ? `\x1b[${COLOURS[level]}m${label}\x1b[0m` : label} ${component}: ${message}`;
  }

  // The lines of one tick go out in one write.
  let lines: string[] = [];
  const writeLines = () =>
    new Promise<void>((resolve) => {
      const text = `${lines.join("\n")}\n`;
      lines = [];
      stderr.write(text, (error) => resolve(void (failure ??= error ?? undefined)));
    });

  const write: LogWriter = (level, component, message) => {
    if (LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(least)) return;
    if (lines.push(lineOf(level, component, message)) === 1) written = Promise.resolve().then(writeLines);
  };
  write.flush = async () => {
    await written;
    const cause = failure;
    failure = undefined;
    if (cause) throw new Error("cannot write to standard error", { cause });
  };
  return write;
}
