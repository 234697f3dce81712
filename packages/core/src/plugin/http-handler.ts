import type { Batch } from "../events/batch.ts";

const REFUSE = "MILLRACE_REFUSE_REQUEST";

/** Turns the requests that an `http` source receives into events. One instance serves all of them. */
export interface HttpHandler {
  /**
   * The source stores all of the batches or none. An error from `refuseRequest` is answered with its status
   * and message, and any other with 500.
   */
  events(request: HttpRequest): Promise<readonly Batch[]> | readonly Batch[];
}

export interface HttpRequest {
  readonly method: string;
  /** As sent, with its escapes, and without the query. */
  readonly path: string;
  /** As sent, without the `?`. */
  readonly query: string;
  /** By their names in lower case. */
  readonly headers: Readonly<Record<string, string | readonly string[] | undefined>>;
  /** What `Content-Type` names, if anything. */
  readonly charset: string | undefined;
  readonly remoteAddress: string | undefined;
  /** Whole and inflated. It is the handler's own, to change and to share with its batches. */
  readonly body: Buffer;
}

/** From a handler: the request is at fault. The client and the log both get `reason`. */
export function refuseRequest(reason: string, status = 400): Error {
  return Object.assign(new Error(reason), { code: REFUSE, status });
}

/** The status that `refuseRequest` gave an error. */
export function refusalStatusOf(error: unknown): number | undefined {
  const { code, status } = (error ?? {}) as { code?: unknown; status?: number };
  return code === REFUSE ? status : undefined;
}
