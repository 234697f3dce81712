import type { Batch, EventInput } from "../events/batch.ts";
import { batchesFrom } from "../events/sparse.ts";
import type { Source, SourceContext } from "../plugin/source.ts";
import { deferred, type Deferred } from "../util/async.ts";
import { Queue } from "../util/queue.ts";

/** Puts share a batch up to about this size. */
const [GROUP_EVENTS, GROUP_BYTES] = [4096, 1024 * 1024];

/** Puts that are emitted together, and share one promise. */
interface Group {
  readonly content: EventInput[] | Batch;
  readonly accepted: Deferred;
  bytes: number;
}

/** The source behind `put`. What is put in one turn of the event loop becomes one batch. */
export class Input {
  readonly #groups = new Queue<Group>();
  /** The last group, while it can take more. */
  #open: (Group & { readonly content: EventInput[] }) | undefined;
  #context: SourceContext | undefined;
  #isFlushDue = false;
  #refusal: Error | undefined;

  /** Each instance of the source takes over what the last one left. */
  sourceFor(context: SourceContext): Source {
    return {
      start: () => {
        this.#context = context;
        this.#flushSoon();
      },
      stop: () => {
        while (this.#context && this.#groups.length > 0) this.#emitNext(context);
        this.#context = undefined;
      },
    };
  }

  /** The events are kept as they are until they are emitted. */
  put(events: readonly EventInput[]): Promise<void> {
    if (this.#refusal) throw this.#refusal;
    const group = (this.#open ??= this.#enqueue<EventInput[]>([]));
    for (const event of events) {
      group.content.push(event);
      group.bytes += event.body.length;
    }
    if (group.content.length >= GROUP_EVENTS || group.bytes >= GROUP_BYTES) this.#open = undefined;
    return group.accepted.promise;
  }

  putBatch(batch: Batch): Promise<void> {
    if (this.#refusal) throw this.#refusal;
    this.#open = undefined;
    return this.#enqueue(batch).accepted.promise;
  }

  /** Later puts throw `reason`. */
  close(reason: Error): void {
    this.#refusal ??= reason;
  }

  /** Refuses what still waits, which it does only if the source could not start. */
  abandon(error: Error): void {
    while (this.#groups.length > 0) this.#groups.shift()!.accepted.reject(error);
  }

  #enqueue<Content extends Group["content"]>(content: Content) {
    const group = { content, accepted: deferred(), bytes: 0 };
    this.#groups.push(group);
    this.#flushSoon();
    return group;
  }

  #flushSoon(): void {
    if (this.#isFlushDue) return;
    this.#isFlushDue = true;
    setImmediate(() => void this.#flush());
  }

  async #flush(): Promise<void> {
    for (let context; (context = this.#context) && !context.signal.aborted && this.#groups.length > 0;) {
      if (context.isReady()) this.#emitNext(context);
      else await context.ready();
    }
    this.#isFlushDue = false;
  }

  #emitNext({ emit }: SourceContext): void {
    const group = this.#groups.shift()!;
    const { content, accepted } = group;
    if (group === this.#open) this.#open = undefined;
    try {
      const batches = Array.isArray(content) ? batchesFrom(content) : [content.withOrigin(undefined)];
      Promise.all(batches.map((batch) => emit(batch).accepted)).then(
        () => accepted.resolve(),
        accepted.reject,
      );
    } catch (error) {
      accepted.reject(error);
    }
  }
}
