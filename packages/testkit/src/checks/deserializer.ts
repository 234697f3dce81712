import { isDeepStrictEqual } from "node:util";
import type { Cursor } from "@millrace/core";
import { fingerprintsOf } from "./awkward-events.ts";
import type { Awaitable, CheckOptions } from "./options.ts";
import { checkRules } from "./rules.ts";
import type { Trial } from "./trial.ts";

const EVENTS = 12;
const MOST_CUTS = 100;

export interface DeserializerCheck extends CheckOptions {
  /** Makes a file in the deserializer's format whose events' bodies hold these texts, in order. */
  readonly file: (texts: readonly string[]) => Awaitable<Uint8Array | string>;
}

interface Reading {
  /** Each with the position at which it ends. */
  readonly events: string[];
  readonly cursor: Cursor;
}

/** Resolves to the rules that a deserializer keeps, or throws a `ConformanceError` that names those it breaks. */
export function checkDeserializer(options: DeserializerCheck): Promise<string[]> {
  const fileFor = async (trial: Trial<"deserializer">) =>
    Buffer.from(await trial.ask("file", () => options.file(trial.events.next(EVENTS))));

  return checkRules("deserializer", options, {
    "reads every event once and in order": async (trial) => {
      trial.events.verify((await read(trial, await fileFor(trial), true)).events);
    },
    "gives the same events when it resumes a growing file": async (trial) => {
      const file = await fileFor(trial);
      const whole = await read(trial, file, true);
      const step = Math.ceil(file.length / MOST_CUTS);
      for (let cut = file.length; cut >= 0; cut -= step) {
        const first = await read(trial, file.subarray(0, cut), false);
        const rest = await read(trial, file, true, JSON.parse(JSON.stringify(first.cursor)) as Cursor);
        if (!isDeepStrictEqual([...first.events, ...rest.events], whole.events))
          throw new Error(
            `its events or their ends differ after a first read of ${cut} of ${file.length} bytes`,
          );
      }
    },
  });
}

/** Reads with a new instance, as after a restart. */
function read(
  trial: Trial<"deserializer">,
  file: Buffer,
  isWhole: boolean,
  cursor: Cursor = { position: 0 },
): Promise<Reading> {
  const input = {
    isWhole,
    charset: "UTF-8",
    decodeErrorPolicy: undefined,
    read: async (position: number, length: number) => file.subarray(position, position + length),
  };
  return trial.step("a read", async () => {
    const events: string[] = [];
    for await (const { batch, ends, next } of trial.component.create(trial.context).read(input, cursor)) {
      const isRising = ends.every((end, row) => end > cursor.position && end >= (ends[row - 1] ?? 0));
      if (ends.length !== batch.length || !isRising || (ends.at(-1) ?? cursor.position) > next.position)
        throw new Error(
          "each event needs an end that is past the previous cursor, by the next, and never falls",
        );
      fingerprintsOf(batch).forEach((event, row) => events.push(`${event} ends at ${ends[row]}`));
      cursor = next;
    }
    return { events, cursor };
  });
}
