import { execFile } from "node:child_process";
import { createReadStream, readFileSync } from "node:fs";
import { promisify } from "node:util";
import { readAvro, readSequenceFile } from "@millrace/formats";
import { afterAll, beforeAll, expect, test } from "vitest";
import { sqlWorkspace } from "../sql-binary.ts";
import { pyarrow } from "./formats/readers.js";
import { startHadoop } from "./hadoop/service.js";
import { startPostgres } from "./postgres/service.js";
import { sqoopImport, withSqoopJars } from "./sqoop/sqoop.js";

let server;
let login;
beforeAll(async () => {
  server = await startPostgres({ fsync: "off" });
  login = ["--connect", server.url, "--username", server.user, "--password", server.password];
  server.psql(String.raw`
    CREATE TABLE sample (id int PRIMARY KEY, small smallint, big bigint, "class" boolean, "unit price" numeric(38, 10),
      single real, twice float8, _note text, code char(3), day date, clock time, moment timestamp, zoned timestamptz, raw bytea);
    INSERT INTO sample (id) SELECT generate_series(3, 10);
    INSERT INTO sample VALUES
      (1, -7, 9223372036854775807, true, -1234567890123456789012345678.0123456789, 0.1, 1e7, E'a|b "c"\\ é\n' || repeat('x', 200),
        'ab', '2024-02-29', '07:08:09', '2024-03-10 02:30:00.123456', '2024-03-31 02:30:00+01', '\x0aff10'),
      (2, 0, -1, false, 12.5, 123456.7, 0.00012345, '', 'abc', '1969-12-31', '23:59:59', '1969-12-31 23:59:59.5', '1970-01-01Z', '')`);
});
afterAll(() => server?.stop());

const java = async (args) => (await promisify(execFile)("java", ["-XX:TieredStopAtLevel=1", ...args])).stdout;

/** Imports the sample with Sqoop into `theirs`, and with Millrace into `ours`. */
async function both(flags, ourFlags = []) {
  const space = sqlWorkspace(login);
  const to = (folder) => ["--table", "sample", "--target-dir", space.at(folder), ...flags];
  await java(sqoopImport(space.at("classes"), [...login, ...to("theirs")]));
  await space.sqoop("import", [...to("ours"), ...ourFlags]);
  expect(space.parts("ours")).toEqual(space.parts("theirs"));
  return {
    ...space,
    /** What `read` gives for each part, of ours and of theirs. */
    sides: (read) =>
      Promise.all(
        ["ours", "theirs"].map((side) =>
          Promise.all(space.parts(side).map((name) => read(space.at(side, name)))),
        ),
      ),
    /** What Hadoop makes of our files, with the class that Sqoop generated. */
    shown: () =>
      java(
        withSqoopJars(space.at("classes"), "org.apache.hadoop.fs.FsShell", "-text", space.at("ours/part-*")),
      ),
  };
}

async function hexOf(blocks, columnsOf) {
  const records = [];
  for await (const block of blocks)
    for (let row = 0; row < columnsOf(block)[0].length; row++)
      records.push(columnsOf(block).map((column) => column.get(row).toString("hex")));
  return records;
}

test("text has Sqoop's parts and bytes", async () => {
  const delimiters = [
    "--fields-terminated-by",
    "|",
    "--optionally-enclosed-by",
    '\\"',
    "--escaped-by",
    "\\\\",
  ];
  const { sides } = await both([...delimiters, "--null-string", "\\\\N", "--hive-delims-replacement", " "]);
  const [ours, theirs] = await sides((path) => readFileSync(path, "utf8"));
  expect(ours).toEqual(theirs);
});

test("a SequenceFile has Sqoop's records, and its generated class reads them", async () => {
  const { sides, shown } = await both(["--as-sequencefile", "--class-name", "com.shop.Sample"]);
  const [ours, theirs] = await sides(async (path) => {
    const { keyClass, valueClass, blocks } = await readSequenceFile(createReadStream(path));
    return [keyClass, valueClass, await hexOf(blocks, ({ keys, values }) => [keys, values])];
  });
  expect(ours).toEqual(theirs);
  expect(await shown()).toContain(
    "2024-02-29,07:08:09,2024-03-10 02:30:00.123456,2024-03-31 01:30:00.0,0a ff 10",
  );
});

test("Avro has Sqoop's schema and records, and Java reads them", async () => {
  const { sides, shown } = await both(["--as-avrodatafile"], ["--millisecond-times"]);
  const [ours, theirs] = await sides(async (path) => {
    const { schema, blocks } = await readAvro(createReadStream(path));
    const bare = JSON.parse(schema, (_, value) => (value?.logicalType ? value.type : value));
    return [bare, await hexOf(blocks, (records) => [records])];
  });
  expect(ours).toEqual(theirs);
  expect(await shown()).toContain('"big":{"long":9223372036854775807}');
});

test("Arrow reads our Parquet exactly", async () => {
  const { sqoop, at } = sqlWorkspace(login);
  await sqoop("import", [
    "--table",
    "sample",
    "--where",
    "id = 1",
    "-m",
    "1",
    "--as-parquetfile",
    "--logical-types",
  ]);
  expect(JSON.parse(await pyarrow(at("sample/part-m-00000.parquet"))).columns).toMatchObject({
    big: ["int64", "9223372036854775807"],
    _class: ["bool", "True"],
    unitprice: ["decimal128(38, 10)", "-1234567890123456789012345678.0123456789"],
    twice: ["double", "10000000.0"],
    code: ["string", "ab "],
    day: ["date32[day]", "2024-02-29"],
    clock: ["time64[us]", "07:08:09"],
    moment: ["timestamp[us]", "2024-03-10 02:30:00.123456"],
    zoned: ["timestamp[us, tz=UTC]", "2024-03-31 01:30:00+00:00"],
    raw: ["binary", "0aff10"],
  });
});

test("files are created, appended and replaced on HDFS", async ({ onTestFinished }) => {
  const cluster = await startHadoop();
  onTestFinished(() => cluster.stop());
  const { sqoop } = sqlWorkspace(login);
  const ids = (where, ...flags) =>
    sqoop("import", ["--table", "sample", "--columns", "id", "--where", where, "-m", "2", ...flags], {
      env: { HADOOP_CONF_DIR: cluster.confDir },
    });
  await ids("id < 5");
  await ids(
    "id BETWEEN 5 AND 7",
    "--delete-target-dir",
    "--compression-codec",
    "org.apache.hadoop.io.compress.SnappyCodec",
  );
  await ids("id > 7", "--append", "--target-dir", `${cluster.uri}/user/${cluster.superuser}/sample/`);
  expect(String(await cluster.fs("-text", "sample/*"))).toBe("5\n6\n7\n8\n9\n10\n");
});
