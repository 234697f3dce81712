import { AsyncLocalStorage, createHook } from "node:async_hooks";
import { readdirSync, readlinkSync, realpathSync } from "node:fs";
import { sep } from "node:path";

const OPEN_FILES = "/proc/self/fd";

const NAMES: Readonly<Record<string, string>> = {
  Timeout: "a timer",
  TCPSERVERWRAP: "a TCP server",
  TCPWRAP: "a TCP socket",
  UDPWRAP: "a UDP socket",
  PIPESERVERWRAP: "a Unix socket server",
  PIPEWRAP: "a pipe",
  PROCESSWRAP: "a child process",
  FSEVENTWRAP: "a file watcher",
  STATWATCHER: "a file watcher",
  WORKER: "a worker thread",
};

interface Handle {
  hasRef?(): boolean | undefined;
  unref?(): void;
}

const watching = new AsyncLocalStorage<HandleWatch | undefined>();

/** Runs the test's own code, whose handles are not the component's. */
export function unattributed<T>(work: () => T): T {
  return watching.run(undefined, work);
}

/** Follows the handles that descend from `run`, whatever else the process is doing. */
export class HandleWatch {
  readonly #directory: string;
  readonly #handles = new Map<number, { readonly name: string; readonly handle: Handle }>();
  readonly #hook = createHook({
    init: (id, type, trigger, handle) => {
      const name = NAMES[type];
      // An accepted socket is created outside any context, and is known only by its server.
      const isAccepted = type !== "Timeout" && this.#handles.get(trigger)?.name.endsWith("server");
      if (name && (watching.getStore() === this || isAccepted)) this.#handles.set(id, { name, handle });
    },
    destroy: (id) => void this.#handles.delete(id),
  });

  #openBefore: readonly string[] = [];

  constructor(directory: string) {
    this.#directory = realpathSync(directory);
  }

  run<T>(work: () => T): T {
    // Node makes these on first use and keeps them, which must not pass for the component's leak.
    for (const name of ["stdout", "stderr"]) Reflect.get(process, name);
    this.#openBefore = openFiles();
    this.#hook.enable();
    return watching.run(this, work);
  }

  /** What would keep the process alive and, on Linux, the files that are open in the directory. */
  open(): string[] {
    const held = [...this.#handles.values()].filter(({ handle }) => handle.hasRef?.());
    const files = openFiles().filter(
      (path) => (path + sep).startsWith(this.#directory + sep) && !this.#openBefore.includes(path),
    );
    return [...held.map(({ name }) => name), ...files.map((path) => `the file ${path}`)];
  }

  /** What has leaked is let go, so that the test's process can still end. */
  end(): void {
    this.#hook.disable();
    for (const { handle } of this.#handles.values()) handle.unref?.();
  }
}

function openFiles(): string[] {
  if (process.platform !== "linux") return [];
  return readdirSync(OPEN_FILES).flatMap((descriptor) => {
    try {
      return readlinkSync(`${OPEN_FILES}/${descriptor}`);
    } catch {
      // It was closed after the listing, as the listing's own always is.
      return [];
    }
  });
}
