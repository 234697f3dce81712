export interface StopSignals {
  /** Resolves to whether the stop is an orderly one. */
  readonly requested: Promise<boolean>;
  /** Aborts if the stop should not wait for a drain. */
  readonly hurried: AbortSignal;
}

/** A launcher that forwards a terminal's signal makes it arrive twice at once. */
const ECHO_MS = 200;

/** The first signal asks for a stop, and a second for one with no drain. A plugin's stray error is a stop too. */
export function listenForStop(onError: (error: unknown) => void): StopSignals {
  const hurry = new AbortController();
  let firstSignalAt: number | undefined;
  // Keeps the process alive even when no component has anything open.
  setInterval(() => {}, 2 ** 31 - 1);
  const requested = new Promise<boolean>((request) => {
    for (const signal of ["SIGTERM", "SIGINT"]) {
      process.on(signal, () => {
        firstSignalAt ??= performance.now();
        if (performance.now() - firstSignalAt > ECHO_MS) hurry.abort();
        request(true);
      });
    }
    process.on("uncaughtException", (error) => {
      onError(error);
      request(false);
    });
  });
  return { requested, hurried: hurry.signal };
}
