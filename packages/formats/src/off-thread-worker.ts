import { parentPort } from "node:worker_threads";
import type { Reply, Request } from "./off-thread.ts";

type Jobs = Record<string, (input: Uint8Array) => Uint8Array>;

let last = Promise.resolve();

parentPort!.on("message", (request: Request) => {
  last = last.then(() => answer(request));
});

async function answer({ module, name, input }: Request): Promise<void> {
  try {
    const result = ((await import(module)) as Jobs)[name]!(input);
    // Only a copy is sure to own its buffer.
    const output = new Uint8Array(result);
    parentPort!.postMessage({ output } satisfies Reply, [output.buffer]);
  } catch (error) {
    parentPort!.postMessage({ error } satisfies Reply);
  }
}
