// For compression that is written in JavaScript or WebAssembly. The workers start when needed, keep the process
// alive only while they work, and end when they have been idle for a while.

import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { Queue } from "@millrace/core";
import { MOST_JOBS } from "./compression-queue.ts";
import { joined } from "./ordered-output.ts";

const MOST_WORKERS = Math.min(availableParallelism(), MOST_JOBS);
const IDLE_MS = 30_000;

export interface Request {
  readonly module: string;
  readonly name: string;
  readonly input: Uint8Array<ArrayBuffer>;
}

export type Reply = { readonly output: Uint8Array } | { readonly error: unknown };

const workers = new Set<JobWorker>();

class JobWorker {
  /** A worker answers in order. */
  readonly jobs = new Queue<{ resolve(output: Buffer): void; reject(error: unknown): void }>();
  // The built file, also when this one runs from source. The parent's flags may not suit a worker.
  readonly #worker = new Worker(new URL("../dist/off-thread-worker.js", import.meta.url), { execArgv: [] });
  readonly #idle = setTimeout(() => this.jobs.length === 0 && this.#end(), IDLE_MS).unref();

  constructor() {
    workers.add(this);
    this.#worker.on("message", (reply: Reply) => {
      const job = this.jobs.shift();
      if (this.jobs.length === 0) this.#worker.unref();
      this.#idle.refresh();
      if ("output" in reply) job?.resolve(joined([reply.output]));
      else this.#end(reply.error, job);
    });
    this.#worker.on("error", (error) => this.#end(error));
    this.#worker.on("exit", () => this.#end());
  }

  run(request: Request): Promise<Buffer> {
    this.#worker.ref();
    this.#worker.postMessage(request, [request.input.buffer]);
    return new Promise((resolve, reject) => this.jobs.push({ resolve, reject }));
  }

  /** After a failure its WebAssembly memory cannot be trusted. */
  #end(cause?: unknown, failed = this.jobs.shift()): void {
    workers.delete(this);
    clearTimeout(this.#idle);
    void this.#worker.terminate();
    for (let job = failed; job; job = this.jobs.shift())
      job.reject(new Error("compression failed", { cause }));
  }
}

/** Runs a module's export `name`, which turns bytes into bytes, on a worker thread. */
export function offThread(module: URL, name: string): (input: Uint8Array) => Promise<Buffer> {
  return (input) => {
    const [freest] = [...workers].sort((a, b) => a.jobs.length - b.jobs.length);
    const worker =
      freest && (freest.jobs.length === 0 || workers.size >= MOST_WORKERS) ? freest : new JobWorker();
    // A view would be cloned with the whole of its buffer.
    return worker.run({ module: module.href, name, input: new Uint8Array(input) });
  };
}
