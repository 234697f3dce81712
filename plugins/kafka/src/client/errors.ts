import { sleep } from "@millrace/core";
import { createErrorFromCode } from "./kafkajs-internals.ts";

export const RETRY_MS = 100;
/** How long a passing fault is waited out in place. It covers the election after a broker's death. */
export const PATIENCE_MS = 30_000;

/** Beside those that kafkajs marks. */
const PASSING = new Set([
  "REBALANCE_IN_PROGRESS",
  "ILLEGAL_GENERATION",
  "UNKNOWN_MEMBER_ID",
  "NOT_COORDINATOR_FOR_GROUP",
  "BROKER_NOT_AVAILABLE",
]);

/** The error that a broker means by a code. */
export function brokerError(subject: string, code: number): Error {
  const cause = createErrorFromCode(code);
  return new Error(`${subject}: ${cause.type}`, { cause });
}

/** The protocol's name for an error or for its cause, such as `MESSAGE_TOO_LARGE`. */
export function errorType(error: unknown): string | undefined {
  const { type, cause } = (error ?? {}) as { type?: string; cause?: unknown };
  return type ?? (cause === undefined ? undefined : errorType(cause));
}

export function passingError(message: string): Error {
  return Object.assign(new Error(message), { retriable: true });
}

/** The cluster is expected to get over it by itself. */
export function isPassing(error: unknown): boolean {
  const {
    retriable,
    type = "",
    cause,
  } = (error ?? {}) as { retriable?: boolean; type?: string; cause?: unknown };
  return PASSING.has(type) || (retriable ?? (cause !== undefined && isPassing(cause)));
}

/** Repeats `attempt` through passing faults, and throws once they have lasted too long or `signal` aborts. */
export async function persevere<T>(attempt: () => Promise<T>, signal: AbortSignal): Promise<T> {
  for (let since: number | undefined; ; await sleep(RETRY_MS, signal)) {
    signal.throwIfAborted();
    try {
      return await attempt();
    } catch (error) {
      since ??= performance.now();
      if (!isPassing(error) || performance.now() - since > PATIENCE_MS) throw error;
    }
  }
}
