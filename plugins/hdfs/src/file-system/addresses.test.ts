import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it, onTestFinished } from "vitest";
import { findAddresses } from "./addresses.ts";
import { confDirectories, HadoopConf } from "./hadoop-conf.ts";

const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const properties = (settings) =>
  Object.entries(settings)
    .map(([name, value]) => `<property><name>${name}</name><value>${escaped(value)}</value></property>`)
    .join("\n");
const site = (content) =>
  `<configuration xmlns:xi="http://www.w3.org/2001/XInclude">${content}</configuration>`;

function folder(files = {}) {
  const directory = mkdtempSync(join(tmpdir(), "millrace-conf-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(directory, name), content);
  return directory;
}

const read = (files, env = {}) => new HadoopConf([folder(files)], ["core-site.xml", "hdfs-site.xml"], env);
const confOf = (settings, env?) => read({ "core-site.xml": site(properties(settings)) }, env);

describe("Hadoop's files", () => {
  it("are read as people save them", () => {
    const conf = read({
      "core-site.xml": `\ufeff<?xml version="1.0"?>\r\n<?xml-stylesheet type="text/xsl" href="configuration.xsl"?>\r\n${site(`
        <!-- <property><name>commented</name><value>out</value></property> -->
        <property>\r\n<name> fs.default.name </name>\r\n<value>\r\n hdfs://nn \r\n</value><description>A <b>note</b></description></property>
        <property><value><![CDATA[a&b]]></value><name>kept</name><final>true</final></property>
        <property name="short" value="form"/>${properties({ replaced: "first" })}
        <xi:include href="more.xml"/><xi:include href="none.xml"><xi:fallback/></xi:include>`)}`,
      "more.xml": site(properties({ included: "yes" })),
      "hdfs-site.xml": site(properties({ kept: "no", replaced: "second" })),
    });
    const names = ["commented", "fs.defaultFS", "kept", "short", "replaced", "included"];
    expect(names.map((name) => conf.get(name))).toEqual([
      undefined,
      "hdfs://nn",
      "a&b",
      "form",
      "second",
      "yes",
    ]);
  });

  it("have their references filled in", () => {
    const settings = {
      a: "${b}:${env.PORT:-9870}",
      b: "${env.HOST}${env.PORT-x}",
      loop: "${loop}",
      lost: "${none}",
    };
    const conf = confOf(settings, { HOST: "nn$&", PORT: "" });
    expect(conf.get("a")).toBe("nn$&:9870");
    expect(() => conf.get("loop")).toThrow("never end");
    expect(() => conf.get("lost")).toThrow("lost refers to ${none}, which is not set");
  });

  it("give back any value", () => {
    const directory = folder();
    const isKept = (value) => {
      writeFileSync(join(directory, "site.xml"), site(properties({ key: value })));
      expect(new HadoopConf([directory], ["site.xml"], {}).get("key")).toBe(value.trim() || undefined);
    };
    const values = fc.string({ unit: "grapheme" }).filter((text) => !text.includes("${"));
    fc.assert(fc.property(values, isKept), { seed: 1, numRuns: 200 });
  });

  it.each([
    ["<configuration>\n<value>se&cret</value>", /core-site.xml cannot be read as XML.*line 2[^\n]*$/],
    ["<html/>", /starts with <html>/],
    [site('<xi:include href="none.xml"/>'), /includes none.xml/],
    [site('<xi:include href="core-site.xml"/>'), /includes never end/],
  ])("are refused with the cause: %s", (content, message) => {
    expect(() => read({ "core-site.xml": content })).toThrow(message);
  });

  it("are looked for where Flume looks", () => {
    const [flume, home] = [folder(), folder()];
    mkdirSync(join(home, "conf"));
    const env = { FLUME_CONF_DIR: flume, HADOOP_HOME: home };
    expect(confDirectories(undefined, env)).toEqual([flume, join(home, "etc/hadoop"), "/etc/hadoop/conf"]);
    expect(confDirectories(undefined, { ...env, HADOOP_CONF_DIR: home })).toEqual([flume, home]);
    expect(confDirectories(join(home, "conf"), env)).toEqual([join(home, "conf")]);
    expect(() => confDirectories(undefined, { HADOOP_CONF_DIR: join(home, "none") })).toThrow(
      "does not exist",
    );
  });
});

describe("a path's web addresses", () => {
  const SINGLE = { "fs.defaultFS": "hdfs://NN:9000/", "dfs.namenode.http-address": "0.0.0.0:50071" };
  const PAIR = {
    "fs.defaultFS": "hdfs://Logs",
    "dfs.nameservices": "Logs",
    "dfs.ha.namenodes.Logs": "a, b",
    "dfs.namenode.rpc-address.Logs.a": "nn1:8020",
    "dfs.namenode.rpc-address.Logs.b": "nn2:8020",
    "dfs.namenode.http-address.Logs.a": "web1:1",
    "dfs.namenode.http-address.Logs.b": "0.0.0.0:2",
    "dfs.namenode.https-address": "0.0.0.0:3",
  };
  const hdfs = (authority) => ({ scheme: "hdfs", authority });

  it.each([
    [hdfs("nn:8020"), {}, "http://nn:9870 http://nn:50070"],
    [hdfs("me@[::1]"), {}, "http://[::1]:9870 http://[::1]:50070"],
    [hdfs("nn:9000"), SINGLE, "http://nn:50071"],
    [{}, SINGLE, "http://nn:50071"],
    [{}, { "fs.default.name": "nn:9000", "dfs.http.address": "web:1" }, "http://web:1"],
    [
      hdfs("other"),
      { ...SINGLE, "dfs.namenode.http-address": "nn:1" },
      "http://other:9870 http://other:50070",
    ],
    [hdfs("Logs"), PAIR, "http://web1:1 http://nn2:2"],
    [hdfs(undefined), PAIR, "http://web1:1 http://nn2:2"],
    [hdfs("nn2"), PAIR, "http://nn2:2 http://web1:1"],
    [{}, { ...PAIR, "dfs.http.policy": "HTTPS_ONLY" }, "https://nn1:3 https://nn2:3"],
    [
      { truststore: "t.jks" },
      { ...PAIR, "dfs.http.policy": "HTTP_AND_HTTPS" },
      "https://nn1:3 https://nn2:3",
    ],
    [{ scheme: "swebhdfs", authority: "Logs" }, PAIR, "https://nn1:3 https://nn2:3"],
    [{ scheme: "webhdfs", authority: "gateway:14000" }, PAIR, "http://gateway:14000"],
    [{ httpAddress: ["a:1", "https://knox/gateway/x"] }, {}, "http://a:1 https://knox/gateway/x"],
  ])("are found for %j, case %#", (wanted, settings, urls) => {
    expect(findAddresses(wanted, confOf(settings)).urls.join(" ")).toBe(urls);
  });

  it.each([
    [{}, {}, /fs.defaultFS is not set.*file:\/\//],
    [{}, { "fs.defaultFS": "file:///" }, /fs.defaultFS is file:\/\/\//],
    [{}, { "fs.defaultFS": "viewfs://all" }, /fs.defaultFS is viewfs/],
    [hdfs("me:secret@nn"), {}, /^a path may hold no password: use the keys user and password$/],
    [hdfs("x"), { "dfs.ha.namenodes.x": "a" }, /lack dfs.namenode.http-address.x.a/],
    [{ scheme: "swebhdfs", httpAddress: ["http://a:1"] }, {}, /https:\/\//],
  ])("are not made up for %j, case %#", (wanted, settings, message) => {
    expect(() => findAddresses(wanted, confOf(settings))).toThrow(message);
  });
});
