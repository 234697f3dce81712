import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  defineChannel,
  definePlugin,
  defineSink,
  defineSource,
  field,
  formatProblem,
  loadConfig,
  Registry,
  z,
} from "../index.ts";
import { Problems } from "./problems.ts";
import { parseProperties } from "./properties.ts";
import { substitute } from "./substitute.ts";

const create = () => ({});
const registry = new Registry({
  plugins: [
    definePlugin({
      components: [
        defineSource({
          type: "feed",
          aliases: ["org.example.FeedSource"],
          config: z.object({
            port: field.port(),
            note: field.text().optional(),
            pattern: field.regex().optional(),
            verbose: field
              .boolean()
              .default(false)
              .meta({ aliases: ["chatty"] }),
            password: field
              .text()
              .refine((text) => text.length > 20, "is too short")
              .optional(),
            "labels.*": field.map(field.integer()),
          }),
          create,
        }),
        defineChannel({
          type: "store",
          config: z.object({
            dataDir: field.path().optional().meta({ exact: true }),
            capacity: field.integer().default(1),
          }),
          claims: ({ dataDir }) => ({ dataDir }),
          create,
        }),
        defineSink({
          type: "drain",
          config: z.object({
            "sink.interval": field.integer().default(30),
            "sink.serializer": field.component("serializer", "text"),
          }),
          create,
        }),
      ],
    }),
  ],
});

const CLEAN = `a.sources = r
a.channels = c
a.sinks = k
a.sources.r.type = feed
a.sources.r.channels = c
a.sources.r.port = 4444
a.channels.c.type = store
a.sinks.k.type = drain
a.sinks.k.channel = c
`;

async function load(content, options = {}) {
  const { plan, problems } = await loadConfig({ files: [{ name: "f", content }], registry, ...options });
  const wiring = plan && {
    sources: plan.sources.map(({ name, channels, component }) => [name, channels, component.config]),
    channels: plan.channels.map(({ name, component }) => [name, component.config]),
    sinks: plan.sinks.map(({ name, channel, component }) => [
      name,
      channel,
      component.config["sink.interval"],
    ]),
  };
  return { plan, wiring, problems: problems.map(formatProblem) };
}

const clean = await load(CLEAN);

test("a clean file has no problems, and its one agent needs no name", () => {
  expect(clean.problems).toEqual([]);
  expect(clean.wiring.sources).toEqual([["r", ["c"], { port: 4444, verbose: false, "labels.*": new Map() }]]);
});

test.each([
  ["a byte-order mark", `\uFEFF${CLEAN}`],
  ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
  ["blanks around lines", CLEAN.replaceAll("\n", " \t\n  ")],
  ["colons", CLEAN.replaceAll(" = ", ": ")],
  ["a comment after every value", CLEAN.replaceAll("\n", "  # note\n")],
  ["a Latin-1 comment", Buffer.from(`# caf\xe9\n${CLEAN}`, "latin1")],
  ["a type in capitals", CLEAN.replace("feed", "FEED")],
  ["a class name", CLEAN.replace("feed", "org.example.FeedSource")],
  ["commas in a list", CLEAN.replace("a.channels = c", "a.channels = c,")],
  ["an empty value", `${CLEAN}a.channels.c.capacity =\n`],
  ["a repeated key", `a.sources.r.port = 1\n${CLEAN}`],
])("%s gives the clean file's result", async (_, content) => {
  expect(await load(content)).toMatchObject({ wiring: clean.wiring, problems: [] });
});

test.each([
  ["r.port", "r.PORT", "f:6: warning: a.sources.r.PORT is read as a.sources.r.port; Flume would ignore it"],
  [
    "sources.r.port",
    "Sources.R.port",
    "f:6: warning: a.Sources.R.port is read as a.sources.r.port; Flume would ignore it",
  ],
  [
    "r.channels",
    "r.channel",
    "f:5: warning: a.sources.r.channel is read as a.sources.r.channels; Flume would ignore it",
  ],
  [
    "k.channel = c",
    "k.channel = C",
    "f:9: warning: C in a.sinks.k.channel is read as c; Flume would not find it",
  ],
])("%s typed as %s is honoured with a warning", async (proper, typed, warning) => {
  expect(await load(CLEAN.replace(proper, typed))).toMatchObject({
    wiring: clean.wiring,
    problems: [warning],
  });
});

test.each([
  ["a.sources.r.prot = 1", "is not a key of the feed source, and is ignored; did you mean port?"],
  ["a.sinks.k.interval = 5", "is read as a.sinks.k.sink.interval"],
  ["a.channels.c.dataDir = ${HOME}/data", "for the environment variable write ${env:HOME}"],
  ["a.sources.r.feed.port = 1", "did you mean port?"],
  ["a.sinks.spare.type = nonsense", "a.sinks does not list spare"],
  ["a.sinks.k2.type = null", "so its keys are ignored; list it, or remove them"],
  ["a.sinks.k2.channel = c", "did you mean k?"],
  ["a.source.r.port = 1", "did you mean sources?"],
  ["al.sources.r.note = x", "belongs to no agent, and is ignored; did you mean a?"],
  ["a.sources.r.note = one # two", "part of the value, not a comment"],
  ["a.sources.r.pattern = a\\.log", "so \\. in a.sources.r.pattern means ."],
])("%s is a warning", async (line, message) => {
  const { plan, problems } = await load(`${CLEAN}${line}\n`);
  expect(plan).toBeDefined();
  expect(problems).toEqual([expect.stringMatching(/^f:10: warning: /)]);
  expect(problems[0]).toContain(message);
});

test.each([
  ["a.sources.r.type = feeed", 'no source type "feeed" is installed; did you mean feed?'],
  ["a.sources.r.port = 1k", "a.sources.r.port = 1k: must be a whole number"],
  ["a.sources.r.port = 70000", "must be at most 65535"],
  ["a.sources.r.verbose = yes", "must be true or false"],
  ["a.sources.r.labels.x = y", "a.sources.r.labels.x = y: must be a whole number"],
  ["a.sources.r.pattern = \\d+", "write \\\\d for the regex's \\d, or d to keep what Flume did"],
  ["a.sources.r.pattern = *.log", "this is a regex, not a glob, so write .*[.]log"],
  ["a.sources.r.selector.optional = d", "names d, which is not among the channels (c)"],
  ["a.channels.c.datadir = /data", "is ambiguous: Flume ignores it and uses the default"],
  ["a.channels.c.dataDir = /data # here", "part of the value, not a comment"],
  ["a.channels.c.dataDir = ${env:UNSET}/data", "refers to ${env:UNSET}, which is not set"],
  ["a.sinks.k.sink.serializer = txet", "did you mean text?"],
  ["a.sinks.k.sink.serializer.appendNewline = 2", "must be true or false"],
  ["a.sinks.k.channel = d", "names d"],
  ["a.sources.r.channels = c nope", "names nope"],
  ["a.sinks = k z", "lists z, which has no keys"],
  [
    "a.sources.r.type = com.example.Custom$Builder",
    "with the line a.types.com.example.Custom$Builder = TYPE",
  ],
  ["a.sources.r.type = org.example.FeedSorce", "did you mean org.example.FeedSource?"],
  ["a.sources.r.note = C:\\users", "\\u must be followed by four hex digits"],
])("%s is an error", async (line, message) => {
  const { plan, problems } = await load(`${CLEAN}${line}\n`);
  expect(plan).toBeUndefined();
  expect(problems.filter((problem) => !problem.includes("warning: "))).toEqual([
    expect.stringMatching(/^f:10: /),
  ]);
  expect(problems.join("\n")).toContain(message);
});

test("every problem is listed at once, in the order of the file", async () => {
  const { problems } = await load(
    `${CLEAN.replace("a.sources.r.port = 4444", "").replace("drain", "sink")}a.channels.c.capacity = x\n`,
  );
  expect(problems.map((problem) => problem.split(" ", 2).join(" "))).toEqual([
    "f:4: a.sources.r.port",
    "f:8: no",
    "f:10: a.channels.c.capacity",
  ]);
});

test("two components cannot claim one path", async () => {
  const lines =
    "a.channels = c d\na.sources.r.channels = c d\na.channels.d.type = store\na.channels.c.dataDir = /x\na.channels.d.dataDir = /x/\n";
  expect((await load(CLEAN + lines)).problems).toContain(
    "f:14: a.channels.d.dataDir and a.channels.c.dataDir are both /x; give each its own",
  );
});

test("the agent must be named when there are several, and must exist", async () => {
  const two = CLEAN + CLEAN.replaceAll(/^a\./gm, "beta.");
  expect((await load(two)).problems).toEqual([
    "f: several agents are defined here (a, beta); choose one with -n",
  ]);
  expect((await load(two, { name: "betta" })).problems).toEqual([
    "f: no agent is called betta; did you mean beta?",
  ]);
  expect((await load(two, { name: "beta" })).wiring).toEqual(clean.wiring);
});

test("text is UTF-8, and a file in another encoding is told so", async () => {
  const note = `${CLEAN}a.sources.r.note = café\n`;
  expect((await load(note)).wiring.sources[0][2].note).toBe("café");
  expect((await load(Buffer.from(note, "latin1"))).problems).toEqual([
    expect.stringContaining("f:10: a.sources.r.note holds bytes that are not UTF-8"),
  ]);
  expect((await load(Buffer.from(note, "utf16le"))).problems).toEqual([
    expect.stringContaining("save it as UTF-8"),
  ]);
});

test("an older spelling is read in silence, and a secret is never quoted", async () => {
  expect(await load(`${CLEAN}a.sources.r.chatty = true\n`)).toMatchObject({
    problems: [],
    wiring: { sources: [["r", ["c"], { verbose: true }]] },
  });
  expect((await load(`${CLEAN}a.sources.r.password = hunter2\n`)).problems).toEqual([
    "f:10: a.sources.r.password: is too short",
  ]);
});

describe("references", () => {
  const valuesOf = (content, system = []) => {
    const problems = new Problems();
    const properties = substitute(
      parseProperties([{ name: "f", content }], problems),
      { env: { DEMO: "from-env" }, system: new Map(system) },
      problems,
    );
    return {
      values: Object.fromEntries(properties.map(({ key, value }) => [key, value])),
      problems: problems.list(),
    };
  };
  /** Flume reads the file as Latin-1, and resolves another key only if it comes earlier in hash order. */
  const MENDED = { "v=é\n": { v: "é" }, "b=one\na=${b}\n": { a: "one", b: "one" } };
  const recorded = readFileSync(new URL("../../fixtures/flume-config.jsonl", import.meta.url), "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

  test.each(recorded.filter(({ values }) => values))(
    "$text gives what Flume gives",
    ({ text, values, envVarResolverProperties }) => {
      const resolver = envVarResolverProperties
        ? [["propertiesImplementation", "org.apache.flume.node.EnvVarResolverProperties"]]
        : [];
      expect(valuesOf(text, [["demo.prop", "from-sys"], ["demo.name", "DEMO"], ...resolver]).values).toEqual(
        MENDED[text] ?? values,
      );
    },
  );

  test("keys that double one another are refused before they fill the memory", () => {
    const content = Array.from(
      { length: 30 },
      (_, level) => `k${level + 1} = \${k${level}}\${k${level}}\${k${level}}`,
    ).join("\n");
    expect(valuesOf(`k0 = x\n${content}`).problems[0].message).toContain("grows past 1 MiB");
  });
});

test("any mangled file gives a plan or an error with a place, and never a crash", async () => {
  const piece = fc.constantFrom(
    "\\",
    "\\u",
    "${",
    "}",
    "${a.sinks}",
    "#",
    "\n",
    "=",
    ".",
    ",",
    " ",
    "__proto__",
    "a.sinkgroups=r\n",
    "\0",
    "é",
  );
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(fc.nat(CLEAN.length), fc.nat(6), piece), { maxLength: 6 }),
      async (edits) => {
        const content = edits.reduce(
          (text, [at, cut, insert]) => text.slice(0, at) + insert + text.slice(at + cut),
          CLEAN,
        );
        const { plan, problems } = await load(content);
        expect(problems.some((problem) => !/^f(:\d+)?: warning: /.test(problem))).toBe(plan === undefined);
      },
    ),
    { seed: 5, numRuns: 500 },
  );
});

test.each([
  ["DB_PASS", true],
  ["MYSQL_PWD", true],
  ["API_KEY", true],
  ["KEY_PASSPHRASE", true],
  ["PWD", false],
  ["BYPASS", false],
])("the variable %s is a secret: %s", async (name, isSecret) => {
  const { plan } = await load(`${CLEAN}a.sources.r.note = x \${env:${name}}`, { env: { [name]: "hunter2" } });
  expect(plan.secrets.has("hunter2")).toBe(isSecret);
});

test.each([
  ["${vualt['KEY']}", "no config filter is called vualt; did you mean vault?"],
  ["${vault['db.key']}", "has only letters, digits"],
])("%s, which no filter answers, is a warning", async (reference, message) => {
  const filter = "a.configfilters = vault\na.configfilters.vault.type = env\n";
  const { problems } = await load(`${CLEAN}${filter}a.sources.r.note = ${reference}`);
  expect(problems).toEqual([expect.stringContaining(message)]);
});

test("a key that lacks its prefix is pointed to the whole key", async () => {
  const group = "sinks = k|processor.type = load_balance|processor.maxTimeOut = 5".split("|");
  const lines = group.map((line) => `a.sinkgroups.g.${line}\n`).join("");
  const { problems } = await load(`${CLEAN}a.sinkgroups = g\n${lines}`);
  expect(problems).toEqual([expect.stringContaining("did you mean selector.maxTimeOut?")]);
});
