import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Batch, configure, definePlugin, defineSink, field, Registry, rejectionOf, z } from "@millrace/core";
import { avroString, readAvro } from "@millrace/formats";
import { checkSerializer, TestAgent } from "@millrace/testkit";
import { expect, onTestFinished, test } from "vitest";
import plugin from "./index.ts";

const registry = new Registry({ plugins: [plugin] });
const context = { create: (component) => component.create(context) };
const create = async (kind, keys) => (await configure(registry, kind, keys)).create(context);
const fixture = (name) => readFileSync(join(import.meta.dirname, "../fixtures", name));
const URL_HEADER = "flume.avro.schema.url";
const LITERAL_HEADER = "flume.avro.schema.literal";

async function read(file) {
  const { schema, metadata, blocks } = await readAvro([file], (type) => create("codec", { type }));
  const records = [];
  for await (const block of blocks) for (let row = 0; row < block.length; row++) records.push(block.get(row));
  return { schema, codec: String(metadata.get("avro.codec")), records };
}

async function write(serializer, batch) {
  const parts = [];
  const writer = serializer.open((more) => void parts.push(...more));
  await writer.write(batch);
  await writer.end();
  return read(Buffer.concat(parts));
}

const rejection = (serializer, events) =>
  serializer.group(Batch.from(events)).then(
    () => undefined,
    (error) => ({ rows: rejectionOf(error)?.rows, reason: error.message }),
  );

test("both keep the rules of a serializer", async () => {
  const decode = async (file) => (await read(file)).records.map((record) => record.toString("latin1"));
  const event = (text) => ({ headers: { [LITERAL_HEADER]: '"string"' }, body: avroString(text) });
  const config = { compressionCodec: "deflate" };
  for (const options of [{ type: "avro_event" }, { type: "avro_record", event }])
    expect(await checkSerializer({ plugin, config, decode, ...options })).toContain(
      "writes every event once and in order",
    );
});

test("avro_event gives Flume's schema and bytes", async () => {
  const events = JSON.parse(String(fixture("flume-events.json"))).map(({ headers, body, bodyBase64 }) => ({
    headers,
    body: body ?? Buffer.from(bodyBase64, "base64"),
  }));
  const serializer = await create("serializer", { type: "AVRO_EVENT", compressionCodec: "null" });
  const flume = await read(fixture("flume.avro"));
  expect(await write(serializer, Batch.from(events))).toEqual(flume);
  // Alone in a batch, an event's headers are shared ones.
  for (const [row, event] of events.entries())
    expect((await write(serializer, Batch.from([event]))).records).toEqual([flume.records[row]]);
});

test("a codec that is missing is named when the config is read", async () => {
  await expect(create("serializer", { type: "avro_event", compressionCodec: "xz" })).rejects.toThrow('"xz"');
});

test("each schema gets its own group, and a body that does not fit is rejected", async () => {
  const serializer = await create("serializer", {
    type: "org.apache.flume.sink.hdfs.AvroEventSerializer$Builder",
  });
  const event = (schema, ...bytes) => ({ headers: { [LITERAL_HEADER]: schema }, body: Buffer.from(bytes) });
  const groups = await serializer.group(
    Batch.from([event('"int"', 2), event('"string"', 0), event('"int"', 4)]),
  );
  expect(await Promise.all([...groups.values()].map((batch) => write(serializer, batch)))).toEqual([
    { schema: '"int"', codec: "null", records: [Buffer.of(2), Buffer.of(4)] },
    { schema: '"string"', codec: "null", records: [Buffer.of(0)] },
  ]);
  const bad = [event('"string"', 4, 97), event('"int"', 2), event('"string"', 0), event('"string"', 0, 0)];
  expect(await rejection(serializer, bad)).toEqual({
    rows: [0, 3],
    reason: expect.stringContaining("not one binary"),
  });
  expect((await rejection(serializer, [event('"int"', 2), event("{")])).rows).toEqual([1]);
  expect((await rejection(serializer, [{ body: "" }])).reason).toContain("schemaURL");
});

test("a header reaches only the schemas that the config allows", async () => {
  const directory = mkdtempSync(join(tmpdir(), "schemas-"));
  mkdirSync(join(directory, "open"));
  for (const name of ["open/a.avsc", "open-not.avsc"])
    writeFileSync(join(directory, name), '\uFEFF"int"\r\n');
  const asked = [];
  const server = createServer(({ url }, response) => {
    asked.push(url);
    response
      .writeHead({ "/open/a": 200, "/open/down": 503 }[url] ?? 404, { connection: "close" })
      .end('"int"');
  }).listen(0, "127.0.0.1");
  onTestFinished(() => {
    server.close();
    rmSync(directory, { recursive: true });
  });
  await once(server, "listening");
  const [files, web] = [`file://${directory}`, `http://127.0.0.1:${server.address().port}`];
  const naming = (url) => [{ headers: { [URL_HEADER]: url }, body: Buffer.of(2) }];

  const closed = await create("serializer", { type: "avro_record", schemaURL: `${files}/open/a.avsc` });
  expect(await rejection(closed, [{ body: Buffer.of(2) }])).toBeUndefined();
  expect((await rejection(closed, naming(`${web}/open/a`))).reason).toContain("allowedSchemaURLs");

  const open = await create("serializer", {
    type: "avro_record",
    allowedSchemaURLs: `${files}/open ${web}/open/`,
  });
  for (const url of [`${files}/open/a.avsc`, `${web}/open/a`])
    expect(await rejection(open, naming(url))).toBeUndefined();
  for (const url of [`${files}/open-not.avsc`, `${files}/open/../open-not.avsc`, `${web}/open/%2e%2e/b`])
    expect(await rejection(open, naming(url))).toEqual({
      rows: [0],
      reason: expect.stringContaining("allowedSchemaURLs"),
    });
  for (const url of [`${files}/open/gone`, `${web}/open/gone`])
    expect(await rejection(open, naming(url))).toEqual({
      rows: [0],
      reason: expect.stringContaining("there is no"),
    });
  // An outage keeps the events.
  expect(await rejection(open, naming(`${web}/open/down`))).toEqual({
    reason: expect.stringContaining("could not read"),
  });
  expect(asked).toEqual(["/open/a", "/open/gone", "/open/down"]);
});

test("a schema may hold comments, which stay out of the file", async () => {
  const serializer = await create("serializer", { type: "avro_record" });
  const written = '/* "A licence\n */ {"type": "int", // why\r\n"doc": "\\" http://a/*b*/"}';
  const events = Batch.from([{ headers: { [LITERAL_HEADER]: written }, body: Buffer.of(2) }]);
  const [batch] = (await serializer.group(events)).values();
  expect(JSON.parse((await write(serializer, batch)).schema)).toEqual({
    type: "int",
    doc: '" http://a/*b*/',
  });
});

test("a URL that the agent's own static interceptor sets is allowed, also after a reload", async () => {
  const schemas = [];
  const sink = defineSink({
    type: "schemas",
    config: z.object({ serializer: field.component("serializer", "avro_record") }),
    create(config, { create: createNested }) {
      const serializer = createNested(config.serializer);
      return {
        async write(batch) {
          for (const group of (await serializer.group(batch)).values())
            schemas.push((await write(serializer, group)).schema);
        },
      };
    },
  });
  const agent = new TestAgent({ plugins: [plugin, definePlugin({ components: [sink] })] });
  onTestFinished(() => agent.dispose());
  const urlOf = (type) => {
    writeFileSync(join(agent.directory, type), `"${type}"`);
    return `file://${agent.directory}/${type}`;
  };
  const configOf = (type) => `a.sinks.k.type = schemas
a.sources.r.interceptors = i
a.sources.r.interceptors.i.type = static
a.sources.r.interceptors.i.key = ${URL_HEADER}
a.sources.r.interceptors.i.value = ${urlOf(type)}`;
  const body = Buffer.of(2);

  expect(await agent.problems("a.sinks.k.type = schemas")).toEqual([
    expect.stringMatching(/warning.*allowedSchemaURLs: is unset/),
  ]);
  expect(await agent.problems(configOf("int"))).toEqual([]);
  await agent.start(configOf("int"));
  await agent.emit([{ body }, { body, headers: { [URL_HEADER]: urlOf("boolean") } }]).safe;
  await agent.reload(configOf("long"));
  await agent.emit([{ body }]).safe;
  expect(schemas).toEqual(['"int"', '"long"']);
  expect(await agent.deadLetters()).toMatchObject([{ reason: expect.stringContaining("/boolean") }]);
});
