import { gunzipSync } from "node:zlib";
import { checkFileSystem, TestAgent } from "@millrace/testkit";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import avroSerializers from "../../plugins/avro-serializers/dist/index.js";
import {
  bytes,
  connect,
  expectExactlyOnce,
  expectEveryCall,
  fileSystem,
  holdOpen,
  namesIn,
  newDirectory,
} from "./hadoop/helpers.ts";
import { ODD_NAMES, plugin, startProxy, tailInto, textOf } from "./hadoop/helpers.ts";
import { startHadoop } from "./hadoop/service.js";

/** More than a DataNode buffers, so that some of it shows while the request is open. */
const UNCOMMITTED = "u".repeat(300_000);

let cluster;
beforeAll(async () => {
  // By default, most closes of a file sleep for 400 ms.
  const following = "dfs.client.block.write.locateFollowingBlock";
  cluster = await startHadoop({
    settings: { [`${following}.initial.delay.ms`]: 10, [`${following}.retries`]: 12 },
  });
});
afterAll(() => cluster?.stop());

describe("the client", () => {
  it("takes odd names as they are", async () => {
    await expectEveryCall(connect(cluster.urls), ODD_NAMES);
  });

  it("tells failures apart", async () => {
    const [hdfs, directory] = [connect(cluster.urls), newDirectory()];
    await hdfs.create(`${directory}/f`, bytes("kept"), { permission: 0o600 });
    const stranger = connect(cluster.urls, { auth: { type: "simple", user: "stranger" } });
    await expect(textOf(stranger, `${directory}/f`)).rejects.toMatchObject({ code: "EACCES" });
    await expect(hdfs.create(`${directory}/f`, bytes("new"))).rejects.toMatchObject({ code: "EEXIST" });
    await expect(hdfs.append(`${directory}/none`, bytes("x"))).rejects.toMatchObject({ code: "ENOENT" });
    await expect(hdfs.rename(`${directory}/f`, `${directory}/no/f`)).rejects.toMatchObject({
      code: "ENOENT",
    });
    await expect(hdfs.create(`${directory}/a:b`)).rejects.toThrow(/a:b.*not a valid|Invalid path/);
    await expect(connect(cluster.uri.replace("hdfs:", "http:")).status("/")).rejects.toThrow(/check the/);
    expect(await textOf(hdfs, `${directory}/f`)).toBe("kept");
  });

  it("acts for another user where the cluster allows it", async () => {
    const path = `${newDirectory()}/f`;
    const stranger = connect(cluster.urls, { auth: { type: "simple", user: "stranger" }, proxyUser: "bob" });
    await expect(stranger.create(path)).rejects.toThrow(/not allowed to impersonate bob/);
    expect(await connect(cluster.urls, { proxyUser: "bob" }).homeDirectory()).toBe("/user/bob");
  });

  it("renames once although the answer is lost", async () => {
    let renames = 0;
    const proxy = await startProxy(cluster.urls[0], (op) => op === "RENAME" && ++renames === 1 && "lose");
    const [hdfs, directory] = [connect(proxy), newDirectory()];
    await hdfs.create(`${directory}/f.tmp`);
    await hdfs.rename(`${directory}/f.tmp`, `${directory}/f`);
    expect([renames, await namesIn(hdfs, directory)]).toEqual([2, ["f"]]);
  });

  it("cuts what a broken upload left, and can append at once", async () => {
    const [hdfs, path] = [connect(cluster.urls), `${newDirectory()}/f`];
    await hdfs.create(path, bytes("one\n"));
    const breakOff = await holdOpen(hdfs, path, UNCOMMITTED);
    await breakOff();
    await hdfs.truncate(path, 4);
    await hdfs.append(path, bytes("two\n"));
    expect(await textOf(hdfs, path)).toBe("one\ntwo\n");
  });
});

describe("the file system", () => {
  it("conforms", async () => {
    const config = { hadoopConfDir: cluster.confDir };
    const rules = await checkFileSystem({
      plugin,
      type: "hdfs",
      config,
      directory: "checks",
      timeoutMs: 60_000,
    });
    expect(rules).toContain("cuts an abandoned file, and appends to it");
  });

  it("takes a file from a writer that never lets go", async () => {
    const [hdfs, directory] = [connect(cluster.urls), newDirectory()];
    await hdfs.create(`${directory}/f`, bytes("one\n"), { permission: 0o640 });
    const breakOff = await holdOpen(hdfs, `${directory}/f`, UNCOMMITTED);
    await fileSystem({ httpAddress: cluster.urls[0] }).truncate(`${directory}/f`, 4);
    await breakOff();
    expect(await hdfs.list(directory)).toMatchObject([{ pathSuffix: "f", length: 4, permission: "640" }]);
    expect(await textOf(hdfs, `${directory}/f`)).toBe("one\n");
  });

  it("removes what a late request adds between the cut and the rename", async () => {
    const [hdfs, directory] = [connect(cluster.urls), newDirectory()];
    const files = fileSystem({ httpAddress: cluster.urls[0] });
    await hdfs.create(`${directory}/f.tmp`, bytes("one\n"));
    await files.truncate(`${directory}/f.tmp`, 4);
    await hdfs.append(`${directory}/f.tmp`, bytes("late\n"));
    await files.rename(`${directory}/f.tmp`, `${directory}/f`);
    expect(await textOf(hdfs, `${directory}/f`)).toBe("one\n");
  });

  it("fails a sync if another writer got in between", async () => {
    const path = `${newDirectory()}/f`;
    const writer = await fileSystem({ httpAddress: cluster.urls[0] }).create(path);
    await connect(cluster.urls).append(path, bytes("other\n"));
    await writer.write([bytes("one\n")]);
    await expect(writer.sync()).rejects.toThrow("should hold 4 bytes, and holds 10");
  });

  it("writes more files at once than it has requests", async () => {
    const [files, directory] = [fileSystem({ httpAddress: cluster.urls[0] }), newDirectory()];
    const writers = await Promise.all(
      Array.from({ length: 40 }, (_, name) => files.create(`${directory}/${name}`)),
    );
    for (const writer of writers) await writer.write([bytes("one\n")]);
    await writers.at(-1).sync();
    await Promise.all(writers.map((writer) => writer.close()));
    expect((await files.list(directory)).map(({ length }) => length)).toEqual(Array(40).fill(4));
  });

  it("appends in an erasure-coded directory", async () => {
    const [files, directory] = [fileSystem({ httpAddress: cluster.urls[0] }), newDirectory()];
    await files.makeDirectory(directory);
    const query = `op=SETECPOLICY&ecpolicy=RS-6-3-1024k&user.name=${cluster.superuser}`;
    expect((await fetch(`${cluster.urls[0]}/webhdfs/v1${directory}?${query}`, { method: "PUT" })).ok).toBe(
      true,
    );
    const writer = await files.create(`${directory}/f`);
    await writer.write([bytes("one\n")]);
    await writer.close();
    expect(await textOf(connect(cluster.urls), `${directory}/f`)).toBe("one\n");
  });
});

describe("the sink", () => {
  it.each([
    { format: "text", keys: {}, decode: undefined },
    {
      format: "gzip",
      keys: { "hdfs.fileType": "CompressedStream", "hdfs.codeC": "gzip" },
      decode: gunzipSync,
    },
  ])("writes each line once as $format although it is killed with open files", async ({ keys, decode }) => {
    const directory = `${newDirectory()}/a b+c;é`;
    const sink = { "hdfs.path": cluster.uri + directory, "hdfs.rollInterval": 2, ...keys };
    const flow = tailInto(connect(cluster.urls), directory, sink, { HADOOP_CONF_DIR: cluster.confDir });
    const stopLogging = flow.keepLogging();
    for (let kills = 0; kills < 2; kills++) {
      flow.start();
      await flow.untilItGrows();
      await flow.untilItGrows();
      await flow.stop("SIGKILL");
    }
    stopLogging();
    flow.start();
    await expectExactlyOnce(flow, decode);
  });

  it("reads an Avro schema from its own cluster, at the address that it was given", async () => {
    const [hdfs, directory, schema] = [connect(cluster.urls), newDirectory(), `${newDirectory()}/a.avsc`];
    await hdfs.create(schema, bytes('/* A licence. */ "bytes"'));
    const agent = new TestAgent({ plugins: [plugin, avroSerializers] });
    onTestFinished(() => agent.dispose());
    await agent.start(`a.sources.r.interceptors = i
a.sources.r.interceptors.i.type = static
a.sources.r.interceptors.i.key = flume.avro.schema.url
a.sources.r.interceptors.i.value = ${cluster.uri}${schema}
a.sinks.k.type = hdfs
a.sinks.k.hdfs.path = ${cluster.uri}${directory}
a.sinks.k.hdfs.httpAddress = ${cluster.urls[0]}
a.sinks.k.hdfs.fileType = DataStream
a.sinks.k.serializer = org.apache.flume.sink.hdfs.AvroEventSerializer$Builder`);
    await agent.emit(["\x06one"]).safe;
    await agent.stop();
    expect(String(await cluster.fs("-text", `${directory}/FlumeData.*`)).trim()).toBe('"one"');
  });

  it("puts a path with no scheme on the default file system, where Hadoop reads it", async () => {
    const directory = newDirectory();
    const sink = { "hdfs.path": directory, "hdfs.fileType": "SequenceFile", "hdfs.writeFormat": "Text" };
    const flow = tailInto(connect(cluster.urls), directory, sink, { HADOOP_CONF_DIR: cluster.confDir });
    flow.log(1000);
    flow.start();
    await expect.poll(flow.stored).toBeGreaterThan(flow.sent.length);
    expect(await flow.stop()).toBe(0);
    expect(String(await cluster.fs("-text", `${directory}/FlumeData.*`)).replace(/^\d+\t/gm, "")).toBe(
      flow.sent,
    );
  });
});
