import { readFileSync } from "node:fs";
import { expect, inject, test } from "vitest";
import { outside } from "./outside.ts";

const EXAMPLE_NEEDS = ["agent", "plugin-seq", "plugin-memory", "plugin-logger"].map(
  (name) => `@millrace/${name}`,
);

test("a scaffolded sink is tested, published, added, and run by its type name", async () => {
  const user = outside();
  await user.npm("install", ...EXAMPLE_NEEDS);
  await user.millrace("plugins", "new", "@acme/millrace-plugin-audit", "--kind", "sink");
  for (const command of ["install", "test", "publish"])
    await user.run("npm", [command], "millrace-plugin-audit");

  const added = await user.millrace("plugins", "add", "@acme/millrace-plugin-audit");
  expect(added).toBe("added @acme/millrace-plugin-audit@0.1.0\n");
  const example = readFileSync(user.at("millrace-plugin-audit/example.conf"), "utf8");
  user.write("audit.conf", example.replace("type = ./", "type = audit"));
  const bodies = () =>
    user
      .list("out")
      .filter((name) => name.endsWith(".jsonl"))
      .flatMap((name) => readFileSync(user.at("out", name), "utf8").trim().split("\n"))
      .map((line) => JSON.parse(line).body);
  await user.expectAgent(["-f", "audit.conf"], bodies, "0 1 2 3 4 5 6 7 8 9".split(" "));
});

test.each([
  { kind: "source", logged: "alive", manager: "npm", flags: ["--from", inject("published").tarballs] },
  { kind: "channel", logged: "body: 39", manager: "npm", flags: [] },
  { kind: "interceptor", logged: "size=1", manager: "pnpm", flags: [] },
])(
  "a scaffolded $kind passes its tests with $manager, and runs",
  async ({ kind, logged, manager, flags }) => {
    const user = outside();
    await user.npm("install", ...EXAMPLE_NEEDS);
    await user.millrace("plugins", "new", "mine", "--kind", kind, ...flags);
    for (const command of ["install", "test"]) await user[manager]("-C", "mine", command);
    await user.expectAgent(["-f", "mine/example.conf"], (log) => log, expect.stringContaining(logged));
  },
);

test("core's published types infer a config from its schema", async () => {
  const user = outside();
  await user.pnpm("add", "@millrace/core", "typescript@7.1.2", "@types/node@20.19.43");
  user.write(
    "sink.mts",
    `import { defineSink, field, z } from "@millrace/core";
    const config = z.object({ port: field.port(), tag: z.string().optional() });
    export default defineSink({
      type: "typed",
      config,
      create: ({ port }: z.output<typeof config>) => ({ write() { port.toUpperCase(); } }),
    });`,
  );
  const errors = await user
    .run("tsc", ["--noEmit", "--strict", "--module", "nodenext", "--types", "node", "sink.mts"])
    .catch(({ message }) => message.match(/error TS.*/g));
  expect(errors).toEqual(["error TS2339: Property 'toUpperCase' does not exist on type 'number'."]);
});
