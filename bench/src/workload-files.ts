import { rmSync } from "node:fs";
import { join } from "node:path";
import { writeCalls } from "./clients/calls.ts";
import { clientProtocols } from "./clients/protocols.ts";
import { writeRewritten } from "./input.ts";
import { readLines, writeLines, type LineFile } from "./lines.ts";
import type { Language, Rewrite, Workload } from "./workloads/workload.ts";

/** Derives from the input what each workload reads and must write, when first asked. */
export class WorkloadFiles {
  readonly #input: LineFile;
  readonly #dir: string;
  /** By what made them from `#used`. */
  readonly #derived = new Map<unknown, LineFile>();
  #used: LineFile;

  constructor(input: LineFile, dir: string) {
    this.#input = this.#used = input;
    this.#dir = dir;
  }

  /** Turns to a workload, and returns the lines that it uses. Derived files are large, so only one in use stays. */
  open({ maxLines = Infinity, expect }: Workload): LineFile {
    const count = Math.min(maxLines, this.#input.lines);
    const sameLines = count === this.#used.lines;
    for (const [maker, { path }] of this.#derived) {
      if (sameLines && maker === expect) continue;
      rmSync(path);
      this.#derived.delete(maker);
    }
    if (sameLines) return this.#used;
    if (count === this.#input.lines) return (this.#used = this.#input);
    return (this.#used = writeLines(join(this.#dir, "shortened.log"), firstLines(this.#input, count)));
  }

  presented({ encode, clients, expect }: Workload): LineFile {
    if (!clients) return encode ? this.#rewritten(encode) : this.#used;
    const protocol = clientProtocols[clients.protocol];
    return this.#derive(protocol, (path) => writeCalls(path, this.#rewritten(expect), protocol));
  }

  expected({ expect, peersExpect }: Workload, language: Language): LineFile {
    return this.#rewritten({ ...peersExpect, flume: expect }[language] ?? expect);
  }

  #rewritten(rewrite: Rewrite): LineFile {
    return this.#derive(rewrite, (path) => writeRewritten(path, this.#used, rewrite));
  }

  #derive(maker: unknown, write: (path: string) => LineFile): LineFile {
    const file = this.#derived.get(maker) ?? write(join(this.#dir, `${crypto.randomUUID()}.log`));
    this.#derived.set(maker, file);
    return file;
  }
}

function* firstLines({ path }: LineFile, count: number): Generator<string> {
  for (const line of readLines([path])) {
    if (count-- === 0) return;
    yield line;
  }
}
