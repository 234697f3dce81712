import {
  defineSerializer,
  field,
  rejectEvents,
  z,
  type Batch,
  type Column,
  type FileWriter,
} from "@millrace/core";
import { misfitsOf } from "@millrace/formats";
import { containerFields, containerOf, serialize } from "./container.ts";
import { Schemas, type Found, type Schema } from "./schemas.ts";

const URL_HEADER = "flume.avro.schema.url";
const LITERAL_HEADER = "flume.avro.schema.literal";
/** How `group` tells a file's writer the schema, however the sink divides the batch in between. */
const FOUND_HEADER = "millrace.avro.schema";

export const avroRecord = defineSerializer({
  type: "avro_record",
  aliases: [
    "org.apache.flume.sink.hdfs.AvroEventSerializer$Builder",
    "org.apache.flume.serialization.AvroEventSerializer$Builder",
  ],
  config: z.object({
    schemaURL: field
      .word()
      .optional()
      .describe("The schema of events that name none: a `file:`, `http(s):` or `hdfs:` URL."),
    allowedSchemaURLs: field
      .names()
      .default([])
      .meta({ alsoFromHeader: URL_HEADER })
      .describe(
        "The URLs, or the folders of URLs, that a `flume.avro.schema.url` header may name besides those that the config gives.",
      ),
    ...containerFields,
  }),
  advise: ({ schemaURL, allowedSchemaURLs }) => ({
    allowedSchemaURLs:
      schemaURL === undefined && allowedSchemaURLs.length === 0
        ? `is unset, so events that name their schema only by a ${URL_HEADER} header go to the dead letters; if any do, list their URLs or folders here`
        : undefined,
  }),
  create(config, context) {
    const container = containerOf(config, context);
    const schemas = new Schemas(context, config.schemaURL, config.allowedSchemaURLs);
    return {
      serialize,
      group: (batch) => group(batch, schemas),
      open: (output) => writerOfFirstSchema((schema) => container(output, schema)),
    };
  },
});

async function group(batch: Batch, schemas: Schemas): Promise<Map<string, Batch>> {
  const rowsByName = new Map<string, { found: Found; rows: number[] }>();
  const foundByHeaders = new Map<string, Found>();
  const varying = [URL_HEADER, LITERAL_HEADER].flatMap((name) => {
    const values = batch.headers.get(name);
    return typeof values === "object" ? [values] : [];
  });
  let rows: number[] = [];
  for (let row = 0; row < batch.length; row++) {
    if (row === 0 || differsFromPrevious(varying, row)) {
      const names = [batch.header(row, URL_HEADER), batch.header(row, LITERAL_HEADER)] as const;
      const key = JSON.stringify(names);
      const found = foundByHeaders.get(key) ?? (await schemas.find(...names));
      foundByHeaders.set(key, found);
      const name = typeof found === "string" ? found : found.digest;
      if (!rowsByName.has(name)) rowsByName.set(name, { found, rows: [] });
      ({ rows } = rowsByName.get(name)!);
    }
    rows.push(row);
  }
  const groups = new Map<string, Batch>();
  for (const [name, { found, rows }] of rowsByName) {
    if (typeof found === "string") throw rejectEvents(found, { rows });
    groups.set(name, checked(rows.length === batch.length ? batch : batch.select(rows), found, rows));
  }
  return groups;
}

/** One body that is not a record would make the rest of its block unreadable. */
function checked(events: Batch, schema: Schema, rows: readonly number[]): Batch {
  const misfits = misfitsOf(events.bodies, schema).map((index) => rows[index]!);
  if (misfits.length > 0)
    throw rejectEvents("the body is not one binary Avro record of its schema", { rows: misfits });
  return events.withHeader(FOUND_HEADER, schema.text);
}

function differsFromPrevious(columns: readonly Column[], row: number): boolean {
  for (const column of columns) {
    const { data, starts, ends } = column;
    if (column.has(row) !== column.has(row - 1)) return true;
    if (!column.has(row) || (starts[row] === starts[row - 1] && ends[row] === ends[row - 1])) continue;
    if (data.compare(data, starts[row], ends[row], starts[row - 1], ends[row - 1]) !== 0) return true;
  }
  return false;
}

function writerOfFirstSchema(open: (schema: string) => FileWriter<Column>): FileWriter<Batch> {
  let file: { readonly schema: string; readonly writer: FileWriter<Column> } | undefined;
  return {
    write({ headers, bodies }) {
      const schema = headers.get(FOUND_HEADER);
      if (typeof schema !== "string" || schema !== (file?.schema ?? schema))
        throw new Error("the sink must keep each of the serializer's groups in a file of its own");
      file ??= { schema, writer: open(schema) };
      return file.writer.write(bodies);
    },
    flush: async () => file?.writer.flush() ?? 0,
    end: async () => file?.writer.end() ?? 0,
    abort: () => file?.writer.abort(),
  };
}
