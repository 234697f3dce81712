import { Column, defineSerializer, inFlumeOrder, RowCopier, z, type Batch } from "@millrace/core";
import { avroString, converting, MOST_SIZE_BYTES, writeSize } from "@millrace/formats";
import { containerFields, containerOf, serialize } from "./container.ts";

const SCHEMA = JSON.stringify({
  type: "record",
  name: "Event",
  fields: [
    { name: "headers", type: { type: "map", values: "string" } },
    { name: "body", type: "bytes" },
  ],
});

export const avroEvent = defineSerializer({
  type: "avro_event",
  aliases: ["org.apache.flume.serialization.FlumeEventAvroEventSerializer$Builder"],
  config: z.object(containerFields),
  create(config, context) {
    const container = containerOf(config, context);
    return { serialize, open: (output) => converting(container(output, SCHEMA), encode) };
  },
});

/** Bytes that are the same for every event and then, if it varies, a value. */
interface Step {
  readonly fixed: Buffer;
  readonly values?: Column;
}

function encode(batch: Batch): Column {
  const { bodies, length } = batch;
  const steps = stepsOf(batch);
  const varying = steps.flatMap(({ values }) => values ?? []);
  const sharedCount = batch.headers.size - varying.length;
  const extraBytes = steps.reduce(
    (sum, { fixed, values }) => sum + length * (fixed.length + MOST_SIZE_BYTES) + (values?.bytes ?? 0),
    length * (2 * MOST_SIZE_BYTES + 1),
  );
  const copier = new RowCopier(bodies, extraBytes);
  const { output } = copier;
  const bounds = new Uint32Array(length + 1);
  for (let row = 0, at = 0; row < length; row++) {
    let count = sharedCount;
    for (const values of varying) if (values.has(row)) count++;
    if (count > 0) at = writeSize(output, at, count);
    for (const { fixed, values } of steps) {
      if (values && !values.has(row)) continue;
      output.set(fixed, at);
      at += fixed.length;
      if (values) at = values.copy(row, output, writeSize(output, at, values.sizeOf(row)));
    }
    output[at++] = 0;
    bounds[row + 1] = at = copier.copy(row, writeSize(output, at, bodies.sizeOf(row)));
  }
  return new Column(output, bounds.subarray(0, length), bounds.subarray(1));
}

function stepsOf({ headers }: Batch): Step[] {
  const steps: Step[] = [];
  for (const name of inFlumeOrder([...headers.keys()])) {
    const values = headers.get(name)!;
    if (typeof values !== "string") {
      steps.push({ fixed: avroString(name), values });
      continue;
    }
    const before = steps.length > 0 && !steps.at(-1)!.values ? [steps.pop()!.fixed] : [];
    steps.push({ fixed: Buffer.concat([...before, avroString(name), avroString(values)]) });
  }
  return steps;
}
