import { Worker } from "node:worker_threads";
import type { Connection } from "@millrace/sql-connector";
import type { Session } from "../session.ts";
import { Copier, type CopiedPart, type Lane, type Part, type Snapshot } from "./copier.ts";
import type { Answer, Call } from "./worker.ts";

/** Rows lie in buffers, which are freed sooner if the heap that points to them is small. */
const YOUNG_HEAP_MIB = 6;

/** The connections that copy an import's parts, spread over this thread and others. */
export class Lanes {
  readonly #session: Session;
  readonly #threads: Thread[];
  readonly #lanes: Lane[];
  #copying: Promise<unknown> = Promise.resolve();

  /** With a `count` of 1, the lane is `leader` itself. */
  constructor(session: Session, leader: Connection, count: number, threads: number) {
    this.#session = session;
    this.#threads = Array.from({ length: Math.min(count, threads) - 1 }, () => new Thread(session));
    this.#lanes = Array.from({ length: count }, (_, lane) => {
      const thread = this.#threads[(lane % (this.#threads.length + 1)) - 1];
      return thread?.lane(lane) ?? new Copier(session, count === 1 ? leader : undefined);
    });
  }

  async connect(): Promise<void> {
    if (this.#lanes.length > 1) await Promise.all(this.#lanes.map((lane) => lane.connect()));
  }

  async join(snapshot: Snapshot | undefined): Promise<void> {
    const shared = snapshot && { token: snapshot.token, canJoinLater: snapshot.canJoinLater };
    await Promise.all(this.#lanes.map((lane) => lane.join(shared)));
  }

  /** Rejects at the first failure. Call `close` before touching the files then. */
  async copy(parts: readonly Part[]): Promise<CopiedPart[]> {
    const results: CopiedPart[] = [];
    const waiting = parts.entries();
    const runs = this.#lanes.map(async (lane) => {
      for (const [index, part] of waiting) results[index] = await lane.copy(part);
    });
    this.#copying = Promise.allSettled(runs);
    await Promise.all(runs);
    return results;
  }

  /** Closes all of the session's connections. Once it resolves, nothing more is written. */
  async close(): Promise<void> {
    await Promise.all([
      this.#session.disconnect(this.#copying),
      ...this.#threads.map((thread) => thread.stop()),
    ]);
  }
}

class Thread {
  readonly #worker: Worker;
  readonly #waiting = new Map<number, (answer: Answer) => void>();
  readonly #exited: Promise<void>;
  #failure: string | undefined;

  constructor({ settings }: Session) {
    this.#worker = new Worker(new URL("./worker.js", import.meta.url), {
      workerData: settings,
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MIB },
    });
    this.#worker.on("message", (answer: Answer) => this.#waiting.get(answer.lane)?.(answer));
    this.#worker.on("error", (error: Error) => (this.#failure = error.message));
    this.#exited = new Promise((resolve) => {
      this.#worker.on("exit", () => {
        this.#failure ??= "a thread has stopped";
        for (const [lane, settle] of this.#waiting) settle({ lane, error: this.#failure });
        resolve();
      });
    });
  }

  lane(lane: number): Lane {
    return {
      connect: () => this.#call({ lane, method: "connect" }),
      join: (argument) => this.#call({ lane, method: "join", argument }),
      copy: (argument) => this.#call({ lane, method: "copy", argument }),
    };
  }

  stop(): Promise<void> {
    this.#worker.postMessage("stop");
    return this.#exited;
  }

  #call<Result>(call: Call): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.#failure) throw new Error(this.#failure);
      this.#waiting.set(call.lane, ({ result, error }) =>
        error === undefined ? resolve(result as Result) : reject(new Error(error)),
      );
      this.#worker.postMessage(call);
    });
  }
}
