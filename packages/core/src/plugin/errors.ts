// An error says what comes next. One that says nothing is retried, and its events are kept.
// They are recognised by code, since two copies of core may be installed.

const RETRY = "MILLRACE_RETRY";
const REJECT = "MILLRACE_REJECT";
const STOP = "MILLRACE_STOP";

/** The fault will pass, and trying again is of no use for `delayMs`. */
export function retryAfter(delayMs: number, message: string, options?: ErrorOptions): Error {
  return Object.assign(new Error(message, options), { code: RETRY, delayMs });
}

export interface Rejection {
  /** Rising. Without them, the runtime halves the batch until it has found the events. */
  readonly rows?: readonly number[];
  /** The rest of the batch was written. Otherwise none of it was, and the rest is handed over again. */
  readonly othersWritten?: boolean;
}

/**
 * From a sink's `write`: these events can never be accepted, and go to the dead letters with `reason`.
 * It is never the answer to an outage, a refused login or a missing table.
 */
export function rejectEvents(reason: string, rejection: Rejection = {}): Error {
  return Object.assign(new Error(reason), { code: REJECT, rejection });
}

/** Trying again cannot help. The component stops until its config is reloaded; its events are kept. */
export function stopComponent(message: string, options?: ErrorOptions): Error {
  return Object.assign(new Error(message, options), { code: STOP });
}

/** The `code` of an error from Node or from this module. */
export function errorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null | undefined)?.code;
  return typeof code === "string" ? code : undefined;
}

export function retryDelayOf(error: unknown): number | undefined {
  return errorCode(error) === RETRY ? (error as { delayMs: number }).delayMs : undefined;
}

export function rejectionOf(error: unknown): Rejection | undefined {
  return errorCode(error) === REJECT ? (error as { rejection: Rejection }).rejection : undefined;
}

export function stopsComponent(error: unknown): boolean {
  return errorCode(error) === STOP;
}

/** One line with the message of an error and those of its causes. */
export function describeError(error: unknown): string {
  const { message, cause } = (error ?? {}) as Partial<Error>;
  const text = message || errorCode(error) || String(error);
  return cause === undefined ? text : `${text}: ${describeError(cause)}`;
}
