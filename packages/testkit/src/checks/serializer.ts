import { isDeepStrictEqual } from "node:util";
import { Batch, type EventInput, type Serializer } from "@millrace/core";
import { AWKWARD_EVENTS, fingerprintsOf } from "./awkward-events.ts";
import type { Awaitable, CheckOptions } from "./options.ts";
import { checkRules } from "./rules.ts";
import type { Trial } from "./trial.ts";

const SIZES = [1, 20, 7];

export interface SerializerCheck extends CheckOptions {
  /** Makes an event that the serializer accepts and that carries `text`. By default, `text` is the body. */
  readonly event?: (text: string) => EventInput;
  /** Turns a file into any text in which the events' texts appear. By default, it is read as UTF-8. */
  readonly decode?: (file: Buffer) => Awaitable<string | readonly string[]>;
}

/** Resolves to the rules that a serializer keeps, or throws a `ConformanceError` that names those it breaks. */
export function checkSerializer(options: SerializerCheck): Promise<string[]> {
  const { event = (body) => ({ body }), decode = String } = options;
  /** Each is a slice, as most batches are: its buffer holds an event that is not its own. */
  const batchesOf = ({ events }: Trial<"serializer">) => {
    const all = Batch.from(events.next(SIZES.reduce((sum, size) => sum + size)).map((text) => event(text)));
    let end = 0;
    return SIZES.map((size) => all.slice(end, (end += size)));
  };
  const create = (trial: Trial<"serializer">) => trial.component.create(trial.context);

  return checkRules("serializer", options, {
    "writes every event once and in order": async (trial) => {
      const file = await trial.step("writing a file", () => fileOf(create(trial), batchesOf(trial), "end"));
      trial.events.verify(await trial.ask("decode", () => decode(file)));
    },
    "leaves a whole file at a flush": async (trial) => {
      const file = await trial.step("writing a file", () => fileOf(create(trial), batchesOf(trial), "flush"));
      trial.events.verify(await trial.ask("decode", () => decode(file)));
    },
    "leaves its input as it was": async (trial) => {
      const batches = batchesOf(trial);
      const before = batches.map(fingerprintsOf);
      await trial.step("writing a file", () => fileOf(create(trial), batches, "end"));
      if (!isDeepStrictEqual(batches.map(fingerprintsOf), before))
        throw new Error("it changed a batch in place");
    },
    "ends each record with its terminator": (trial) => {
      const serializer = create(trial);
      if (serializer.open) return;
      for (const batch of batchesOf(trial)) requireTerminator(serializer, batch);
      if (!options.event) for (const one of AWKWARD_EVENTS) requireTerminator(serializer, Batch.from([one]));
    },
  });
}

async function fileOf(
  serializer: Serializer,
  batches: readonly Batch[],
  last: "flush" | "end",
): Promise<Buffer> {
  // Joined only at the end, since a sink may still be writing one batch's pieces when it asks for the next.
  const parts: Uint8Array[] = [];
  const writer = serializer.open?.((more) => void parts.push(...more));
  if (!writer) return Buffer.concat(batches.flatMap((batch) => serializer.serialize(batch)));
  try {
    for (const batch of batches)
      for (const group of (await serializer.group?.(batch))?.values() ?? [batch]) await writer.write(group);
    const length = await writer[last]();
    return Buffer.concat(parts).subarray(0, length);
  } finally {
    writer.abort();
  }
}

function requireTerminator(serializer: Serializer, batch: Batch): void {
  const { terminator } = serializer;
  const bytes = Buffer.concat(serializer.serialize(batch));
  if (terminator === undefined) return;
  if (bytes.at(-1) !== terminator || bytes.filter((byte) => byte === terminator).length < batch.length)
    throw new Error(`a record does not end with the byte ${terminator}`);
}
