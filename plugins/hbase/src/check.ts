import { isDeepStrictEqual } from "node:util";
import { Batch, sleep, type EventInput } from "@millrace/core";
import { checkRules, type CheckOptions, type Trial } from "@millrace/testkit";
import { keyPartsOf } from "./key-parts.ts";
import type { Bytes } from "./serializer.ts";

const EVENTS = 20;
const TIME = 1_700_000_000_000;

export interface HBaseSerializerCheck extends CheckOptions {
  /** Makes an event that the serializer takes and that holds this text. By default the text is the body. */
  readonly event?: (text: string) => EventInput;
}

/** Resolves to the rules that an HBase serializer keeps, or throws a `ConformanceError` that names those it breaks. */
export function checkHBaseSerializer(options: HBaseSerializerCheck): Promise<string[]> {
  const { event = (body): EventInput => ({ body }) } = options;
  const batchOf = (trial: Trial<"hbase_serializer">) => Batch.from(trial.events.next(EVENTS).map(event));
  return checkRules("hbase_serializer", options, {
    "stores each event, in order": (trial) =>
      trial.events.verify(
        putsOf(trial, batchOf(trial), 0).map((puts) => JSON.stringify(puts)),
        { repeats: true },
      ),
    "gives the same puts at every try, however the batch is cut": async (trial) => {
      const batch = batchOf(trial);
      const first = putsOf(trial, batch, 0);
      // So that a key which is read from the clock differs.
      await sleep(5);
      const second = [...putsOf(trial, batch.slice(0, 7), 0), ...putsOf(trial, batch.slice(7, EVENTS), 7)];
      if (!isDeepStrictEqual(first, second)) throw new Error("a second try gave other rows or cells");
    },
    "has unique keys if it says so": (trial) => {
      if (!trial.component.create(trial.context).hasUniqueKeys) return;
      const alike = Batch.from(Array.from({ length: EVENTS }, () => event("alike")));
      const keys = putsOf(trial, alike, 0).flatMap((puts) => [...new Set(puts.map(({ key }) => key))]);
      if (new Set(keys).size < keys.length) throw new Error("two equal events put to the same row");
    },
  });
}

/** Each event's puts as text, from a new instance, for a batch whose events are numbered from `first`. */
function putsOf(trial: Trial<"hbase_serializer">, batch: Batch, first: number) {
  const serializer = trial.component.create(trial.context);
  const step = serializer.clock === "distinct" ? 1 : 0;
  const times = serializer.clock && Float64Array.from(batch, (_, row) => TIME + step * (first + row));
  const changes = serializer.serialize(
    batch,
    keyPartsOf({ id: "checked", first, floor: 0 }, batch.length, times),
  );
  if (changes.length !== batch.length)
    throw new Error(`${changes.length} changes for ${batch.length} events`);
  const textOf = (bytes: Bytes) => Buffer.from(bytes).toString("latin1");
  return changes.map(({ puts = [] }) =>
    puts.map(({ key, cells }) => ({ key: textOf(key), cells: cells.map((cell) => cell.map(textOf)) })),
  );
}
