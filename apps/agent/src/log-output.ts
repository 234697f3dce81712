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
  // A closed terminal or pipe must not end the agent.
  stderr.on("error", () => {});
  return (level, component, message) => {
    if (LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(least)) return;
    const time = new Date().toISOString();
    if (format === "json")
      return void stderr.write(`${JSON.stringify({ time, level, component, message })}\n`);
    const label = level.toUpperCase().padEnd(5);
    stderr.write(
      `${time} ${isColoured ? `\x1b[${COLOURS[level]}m${label}\x1b[0m` : label} ${component}: ${message}\n`,
    );
  };
}
