import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Registry } from "@millrace/core";
import { checkInterceptor, checkSelector, checkSerializer, checkSinkProcessor } from "@millrace/testkit";
import { describe, expect, test } from "vitest";

const event = (text, index) => ({
  body: `${text} level=${index % 3}`,
  headers: index % 4 === 0 ? {} : { level: String(index % 3), host: "web" },
});

const STOCK = [
  {
    kind: "interceptor",
    check: (options) => checkInterceptor({ event, ...options }),
    cases: [
      { type: "timestamp" },
      { type: "static", config: { key: "level" } },
      { type: "host", config: { preserveExisting: true } },
      { type: "uuid" },
      { type: "remove_header", config: { matching: "l.*" } },
      { type: "search_replace", config: { searchPattern: "level=(\\d)", replaceString: "L$1" } },
      { type: "regex_filter", config: { regex: "level=1" }, filters: true },
      {
        type: "regex_extractor",
        config: { regex: "level=([12])", serializers: "s", "serializers.s.name": "found" },
      },
    ],
  },
  {
    kind: "selector",
    check: (options) => checkSelector({ event, ...options }),
    cases: [
      { type: "replicating", config: { optional: "c3" } },
      {
        type: "multiplexing",
        config: { header: "level", "mapping.0": "c1 c2", "mapping.1": "c2", "optional.1": "c1 c3" },
      },
      { type: "load_balancing" },
      { type: "load_balancing", config: { policy: "random" } },
    ],
  },
  {
    kind: "sink_processor",
    check: checkSinkProcessor,
    cases: [
      { type: "default" },
      { type: "failover", config: { "priority.k2": 10 } },
      { type: "load_balance", config: { backoff: true } },
      { type: "load_balance", config: { selector: "random" } },
      { type: "load_balance", config: { selector: "fixed_order" } },
    ],
  },
  {
    kind: "serializer",
    check: checkSerializer,
    cases: [
      { type: "text" },
      { type: "text", config: { appendNewline: false } },
      { type: "header_and_text" },
      { type: "json" },
    ],
  },
];

describe.each(STOCK)("the stock $kind", ({ kind, check, cases }) => {
  test.each(cases)("$type keeps its contract", async (options) => {
    expect(await check(options)).toContain("leaves no handle open");
  });

  test("types are all checked", async () => {
    const registry = new Registry({});
    const definitions = await Promise.all(
      (await registry.typeNames(kind)).map((name) => registry.find(kind, name)),
    );
    expect(new Set(cases.map(({ type }) => type))).toEqual(new Set(definitions.map(({ type }) => type)));
  });
});

test("every plugin runs the conformance checks, unless it has no server to run them against", () => {
  const plugins = join(import.meta.dirname, "../plugins");
  const read = (...path) => readFileSync(join(...path), "utf8");
  const checksIn = (folder, recursive) =>
    readdirSync(folder, { recursive })
      .filter((file) => file.endsWith(".ts") && (!recursive || file.endsWith(".test.ts")))
      .map((file) => read(folder, file))
      .filter((text) => /\bcheck[A-Z]\w+\(/.test(text));
  // One that needs a server or another plugin is checked from here.
  const shared = [import.meta.dirname, join(import.meta.dirname, "services")].flatMap((folder) =>
    checksIn(folder),
  );
  const isChecked = (name) =>
    checksIn(join(plugins, name, "src"), true).length > 0 ||
    shared.some((text) => text.includes(`plugins/${name}/`));
  const packages = readdirSync(plugins).filter((name) => existsSync(join(plugins, name, "package.json")));
  expect(packages.filter((name) => !isChecked(name))).toEqual(["oracle", "sqlserver"]);
});
