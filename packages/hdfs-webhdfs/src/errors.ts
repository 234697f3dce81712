export type WebHdfsErrorCode =
  /** No such file. */
  | "ENOENT"
  /** The name is taken. */
  | "EEXIST"
  /** The user may not do this. */
  | "EACCES"
  /** The credentials are missing or were refused. */
  | "EAUTH"
  /** Another writer holds the file's lease, or the lease is being recovered. */
  | "EBUSY"
  /** The server cannot serve yet: it is a standby, in safe mode, or short of DataNodes. */
  | "EAGAIN"
  /** No connection was made, so nothing was done. */
  | "EUNREACHABLE"
  /** The connection broke or fell silent. The call may have taken effect, or may yet. */
  | "EINTERRUPTED"
  /** The answer is not WebHDFS. */
  | "EPROTO"
  /** Any other refusal: see `exception`. */
  | "EREMOTE";

interface Details extends ErrorOptions {
  readonly status?: number | undefined;
  readonly exception?: string | undefined;
}

/** It never holds a token, a password or a query string. */
export class WebHdfsError extends Error {
  override readonly name = "WebHdfsError";
  readonly code: WebHdfsErrorCode;
  /** The HTTP status, if there was an answer. */
  readonly status: number | undefined;
  /** The simple name of the server's Java exception. */
  readonly exception: string | undefined;

  constructor(code: WebHdfsErrorCode, message: string, details: Details = {}) {
    super(message, details);
    this.code = code;
    this.status = details.status;
    this.exception = details.exception;
  }
}

export function hasCode(error: unknown, ...codes: WebHdfsErrorCode[]): error is WebHdfsError {
  return error instanceof WebHdfsError && codes.includes(error.code);
}

const MAX_MESSAGE = 600;

const BY_EXCEPTION = new Map<string, WebHdfsErrorCode>([
  ["FileNotFoundException", "ENOENT"],
  ["FileAlreadyExistsException", "EEXIST"],
  ["AccessControlException", "EACCES"],
  ["AuthorizationException", "EACCES"],
  ["AuthenticationException", "EAUTH"],
  ["InvalidToken", "EAUTH"],
  ["SecurityException", "EAUTH"],
  ["AlreadyBeingCreatedException", "EBUSY"],
  ["RecoveryInProgressException", "EBUSY"],
  ["StandbyException", "EAGAIN"],
  ["ObserverRetryOnActiveException", "EAGAIN"],
  ["RetriableException", "EAGAIN"],
  ["SafeModeException", "EAGAIN"],
]);

/** For a plain IOException, and for those that HttpFS passes on with their class lost. */
const BY_MESSAGE: readonly [RegExp, WebHdfsErrorCode][] = [
  [/^(Failed to find datanode|No active nodes contain|Namenode is in startup)/, "EAGAIN"],
  [/^File does not exist/, "ENOENT"],
  [/^Failed to (CREATE|APPEND|TRUNCATE)_FILE /, "EBUSY"],
];

/** Hadoop answers 403 to nearly everything, so the exception decides, and at times only its message does. */
function classify(status: number, exception: string | undefined, message: string): WebHdfsErrorCode {
  if (exception === undefined) {
    if (status === 401 || status === 403) return "EAUTH";
    // A proxy may have passed the call on before it gave up.
    return status === 502 || status === 504 ? "EINTERRUPTED" : status === 503 ? "EAGAIN" : "EPROTO";
  }
  const code = BY_EXCEPTION.get(exception) ?? "EREMOTE";
  if (code === "EAUTH" && /(Standby|Retriable)Exception/.test(message)) return "EAGAIN";
  return code === "EREMOTE" ? (BY_MESSAGE.find(([pattern]) => pattern.test(message))?.[1] ?? code) : code;
}

function remoteException(body: string): { exception?: unknown; message?: unknown } {
  try {
    return (JSON.parse(body) as { RemoteException?: object }).RemoteException ?? {};
  } catch {
    return {};
  }
}

/** The error for a server's refusal. A body that is not Hadoop's own is left out, since pages echo requests. */
export function refusal(
  what: string,
  status: number,
  body: string,
  secrets: readonly string[],
): WebHdfsError {
  const remote = remoteException(body);
  const exception = typeof remote.exception === "string" ? remote.exception : undefined;
  const message = typeof remote.message === "string" ? remote.message : "";
  const code = classify(status, exception, message);
  const [firstLine] = secrets
    .reduce((text, secret) => text.replaceAll(secret, "***"), message)
    .replace(/delegation=[^&\s]*/gi, "delegation=***")
    .split("\n");
  const reason = exception
    ? `${exception}: ${firstLine!.slice(0, MAX_MESSAGE)}`
    : `HTTP status ${status}${code === "EPROTO" ? ", and not from WebHDFS; check the address" : ""}`;
  return new WebHdfsError(code, `${what} failed: ${reason}`, { status, exception });
}
