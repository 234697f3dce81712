import {
  errorCode,
  makeDirectory,
  type Batch,
  type Recovery,
  type Serializer,
  type Sink,
  type SinkContext,
} from "@millrace/core";
import type { Config } from "./config.ts";
import { fileNamer } from "./file-names.ts";
import { OutputFile, type FileState } from "./output-file.ts";
import { recoverFile } from "./recover-file.ts";

/** The files that are still being written. */
type State = readonly FileState[];

export class RollingSink implements Sink<State> {
  readonly #config: Config;
  readonly #context: SinkContext;
  readonly #serializer: Serializer;
  readonly #nextPath: () => string;
  /** The current file, and those that were rolled and await their last sync. */
  readonly #open = new Set<OutputFile>();
  #current: OutputFile | undefined;
  #rollTimer: NodeJS.Timeout | undefined;

  constructor(config: Config, context: SinkContext) {
    this.#config = config;
    this.#context = context;
    this.#serializer = context.create(config["sink.serializer"]);
    this.#nextPath = fileNamer(config);
  }

  async start({ state = [], declared, willReplay }: Recovery<State>): Promise<void> {
    for (const file of [...state, ...declared.map((text) => JSON.parse(text) as FileState)]) {
      const obstacle = await recoverFile(file, willReplay, this.#serializer.terminator);
      if (obstacle)
        this.#context.log.warn(
          `${file.path} was left unfinished and ${obstacle}; any events past its first ${file.length} bytes may be repeated`,
        );
    }
    await makeDirectory(this.#config["sink.directory"], 0o777);
  }

  write(batch: Batch, signal: AbortSignal): Promise<void> | undefined {
    const parts = this.#serializer.serialize(batch);
    if (this.#current?.isTakenAway) this.finish();
    return this.#current
      ? this.#current.append(parts)
      : this.#begin(signal).then((file) => file.append(parts));
  }

  async sync(): Promise<State> {
    const current = this.#current;
    const state = current ? [current.state] : [];
    await Promise.all(
      Array.from(this.#open, async (file) => {
        await file.sync();
        if (file !== current) await this.#closeFile(file);
      }),
    );
    return state;
  }

  finish(): void {
    clearTimeout(this.#rollTimer);
    this.#current = undefined;
  }

  async close(): Promise<void> {
    this.finish();
    await Promise.all(Array.from(this.#open, (file) => this.#closeFile(file)));
  }

  async #begin(signal: AbortSignal): Promise<OutputFile> {
    const file = await this.#createFile();
    this.#open.add(file);
    this.#context.count("ConnectionCreatedCount");
    if (signal.aborted) await this.#closeFile(file);
    // Declared only now that it is known to be ours: sinks that share a directory may pick the same name.
    await this.#context.declare(JSON.stringify(file.state));
    signal.throwIfAborted();

    const seconds = this.#config["sink.rollInterval"];
    if (seconds > 0) {
      this.#rollTimer = setTimeout(() => {
        this.finish();
        this.#context.requestSync();
      }, seconds * 1000);
    }
    return (this.#current = file);
  }

  async #createFile(): Promise<OutputFile> {
    await makeDirectory(this.#config["sink.directory"], 0o777);
    for (;;) {
      try {
        return await OutputFile.create(this.#nextPath());
      } catch (error) {
        if (errorCode(error) !== "EEXIST") throw error;
      }
    }
  }

  async #closeFile(file: OutputFile): Promise<void> {
    if (!this.#open.delete(file)) return;
    this.#context.count("ConnectionClosedCount");
    await file.close();
  }
}
