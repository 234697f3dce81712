import { readdirSync } from "node:fs";
import { createServer } from "node:net";
import { gzipSync } from "node:zlib";
import { freePort } from "@millrace/testkit";
import { expect, onTestFinished, test } from "vitest";
import { workspace } from "./binary.ts";

const WIRING = `a.sources = r
a.channels = c
a.sinks = k
a.sources.r.channels = c
a.channels.c.type = memory
a.sinks.k.type = null
a.sinks.k.channel = c
`;
const sourceKeys = (keys) => `${keys.trim().replaceAll(/^\s*/gm, "a.sources.r.")}\n`;

function setUp(config) {
  const space = workspace();
  space.write("a.conf", config);
  async function tryOut(sample, ...flags) {
    const process = space.run(["test", "-f", "a.conf", "--source", "r", ...flags], { TZ: "UTC" });
    process.child.stdin.on("error", () => {}).end(sample);
    const code = await process.exited;
    const events = () =>
      process.stdout
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line));
    return { code, stdout: process.stdout, stderr: process.stderr, events };
  }
  return { ...space, tryOut };
}

const routed = (port) => `${WIRING}
a.channels = c errors
a.sinks = k store
a.channels.errors.type = file
a.sinks.store.type = hdfs
a.sinks.store.channel = errors
a.sinks.store.hdfs.path = hdfs://namenode.test/logs/%{host}/%Y-%m-%d
a.sinks.store.hdfs.fileType = DataStream
${sourceKeys(`type = syslogtcp
  host = 127.0.0.1
  port = ${port}
  channels = c errors
  interceptors = quiet id
  interceptors.quiet.type = regex_filter
  interceptors.quiet.regex = heartbeat
  interceptors.quiet.excludeEvents = true
  interceptors.id.type = uuid
  selector.type = multiplexing
  selector.header = Severity
  selector.mapping.3 = errors c
  selector.mapping.6 = c`)}`;

const SYSLOG = ["<11>", "<14>", "<15>"]
  .map((priority) => `${priority}Jan  9 08:00:00 web-1 app: hello\n`)
  .join("<14>Jan  9 08:00:00 web-2 heartbeat\n");

test("each event's headers, channels and path are shown, with the port busy and no state made", async () => {
  const port = await freePort();
  const squatter = createServer().listen(port, "127.0.0.1");
  onTestFinished(() => squatter.close());
  const { tryOut, at } = setUp(routed(port));
  expect((await tryOut(SYSLOG)).events()).toMatchObject([
    {
      headers: { host: "web-1", Severity: "3", timestamp: `${Date.UTC(2024, 0, 9, 8)}` },
      body: "app: hello",
      channels: expect.arrayContaining(["c", "errors"]),
      paths: { store: "hdfs://namenode.test/logs/web-1/2024-01-09/FlumeData.1705320000001" },
    },
    { body: "heartbeat", filteredBy: "quiet" },
    { channels: ["c"] },
    { filteredBy: "quiet" },
    { deadLetter: expect.stringContaining("Severity") },
  ]);
  expect(readdirSync(at())).toEqual(["a.conf"]);
});

test("--expect passes on the same outcome however the file was saved, and fails on any other", async () => {
  const { tryOut, write } = setUp(routed(5140));
  const { stdout } = await tryOut(SYSLOG);
  const expected = stdout.replaceAll(/"id":"[^"]*"/g, '"id":"{*}-{*}"');
  const against = (content, sample = SYSLOG) => tryOut(sample, "--expect", write("expected", content));

  expect(await against(`\uFEFF${expected.replaceAll("\n", " \r\n")}\r\n`)).toMatchObject({
    code: 0,
    stdout: "5 events as expected\n",
  });
  expect(
    await against(expected, SYSLOG.replace("<14>Jan  9 08:00:00 web-1", "<11>Jan  9 08:00:00 web-1")),
  ).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(
      /expected:3:\n {2}expected .*\n {2}but got .*errors.*\n1 of 5 events differ/,
    ),
  });
  expect(await against(expected, "")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("5 of 5 events differ"),
  });
  expect(await against(Buffer.from(expected, "utf16le"))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("not UTF-8"),
  });
});

test.each([
  {
    keys: "type = taildir\nfilegroups = f g\nfilegroups.f = /logs/a.log\nfilegroups.g = /logs/b.log\nheaders.g.app = b\nfileHeader = true\nmultiline.firstLine = ^[A-Z]",
    flags: ["--path", "/logs/b.log"],
    sample: "Error\r\n  at main\r\nDone",
    events: [
      { headers: { app: "b", file: "/logs/b.log" }, body: expect.stringContaining("at main") },
      { body: "Done" },
    ],
  },
  {
    keys: "type = spooldir\nspoolDir = /spool\nbasenameHeader = true",
    flags: ["--path", "day.gz"],
    sample: gzipSync("one\ntwo"),
    events: [{ headers: { basename: "day.gz" }, body: "one" }, { body: "two" }],
  },
  {
    keys: "type = exec\ncommand = touch ran",
    sample: Buffer.of(0xff, 0x0a),
    events: [{ bodyBase64: "/w==" }],
  },
  { keys: "type = stdin\ncharset = ISO-8859-1", sample: Buffer.of(0xe9), events: [{ body: "é" }] },
  {
    keys: "type = netcat\nbind = 127.0.0.1\nport = 1\nmax-line-length = 5",
    sample: "too long\nok\n",
    events: [{ body: "ok" }],
  },
  {
    keys: "type = syslogudp\nhost = 127.0.0.1\nport = 1",
    sample: "<14>Jan  9 08:00:00 h m\n",
    events: [{ headers: { host: "h" }, body: "m" }],
  },
  {
    keys: "type = http\nbind = 127.0.0.1\nport = 1",
    sample: '[{"headers":{"a":"1"},"body":"x"}]',
    events: [{ headers: { a: "1" }, body: "x" }],
  },
  {
    keys: "type = avro\nbind = 127.0.0.1\nport = 1",
    sample: "one\r\n\ntwo\n",
    events: [{ body: "one" }, { body: "" }, { body: "two" }],
  },
  {
    keys: "type = avro\nbind = 127.0.0.1\nport = 1",
    flags: ["--events"],
    sample: '{"headers":{"a":"1"},"body":"x"}',
    events: [{ headers: { a: "1" }, body: "x" }],
  },
])(
  "a source parses the sample as it would its input: $keys",
  async ({ keys, flags = [], sample, events }) => {
    const { tryOut, at } = setUp(WIRING + sourceKeys(keys));
    expect((await tryOut(sample, ...flags)).events()).toMatchObject(events);
    expect(readdirSync(at())).toEqual(["a.conf"]);
  },
);

test("a secret is masked in a header's name, in a body that is not UTF-8, and in an error", async () => {
  const keys =
    "type = stdin\ninterceptors = s\ninterceptors.s.type = static\ninterceptors.s.key = ${sys:password}";
  const { tryOut } = setUp(WIRING + sourceKeys(keys));
  const flag = "-Dpassword=hunter2";
  const [{ headers, bodyBase64 }] = (await tryOut(Buffer.from("hunter2\xff\n", "latin1"), flag)).events();
  expect([Object.keys(headers), atob(bodyBase64)]).toEqual([["****"], "****\xff"]);
  const { stderr } = await tryOut("hunter2", flag, "--events");
  expect(stderr).toMatch(/^millrace: the sample:1: each line must be one JSON value/);
  expect(stderr).not.toContain("hunter2");
});

test("each event gets its own bucket's path, and headers that are not an object are refused", async () => {
  const { tryOut } = setUp(`${routed(5140)}a.sources.r.selector.default = errors`);
  const lines = ["a", "b", "a"].map((host) => JSON.stringify({ headers: { host }, body: "" })).join("\n");
  const events = (await tryOut(lines, "--events")).events();
  expect(events.map(({ paths }) => paths.store.split("/")[4])).toEqual(["a", "b", "a"]);
  expect((await tryOut('{"headers":"host=a","body":""}', "--events")).stderr).toContain(
    "the sample:1: an event must",
  );
});
