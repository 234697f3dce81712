import { chmodSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { workspace } from "./binary.ts";

const CONFIG = `a.sources = r
a.channels = c d
a.sinks = k j
a.sinkgroups = g
a.sources.r.type = seq
a.sources.r.totalEvents = 1
a.sources.r.channels = c d
a.channels.c.type = file
a.channels.c.dataDirs = data
a.channels.d.type = memory
a.sinks.k.type = file_roll
a.sinks.k.channel = c
a.sinks.k.sink.directory = out
a.sinks.j.type = null
a.sinks.j.channel = d
a.sinkgroups.g.sinks = k j
a.sinkgroups.g.processor.type = load_balance
`;

async function validate(space, config, ...flags) {
  space.write("a.conf", config);
  const process = space.run(["validate", "-f", "a.conf", ...flags]);
  return [await process.exited, process.stdout + process.stderr];
}

test("draws a good config's flow, and creates nothing", async () => {
  const space = workspace();
  expect(await validate(space, CONFIG)).toEqual([
    0,
    `agent a
  source r (seq)
  ├─ channel c (file)
  │  └─ sink k (file_roll), in group g (load_balance)
  └─ channel d (memory)
     └─ sink j (null), in group g (load_balance)

valid: 0 errors, 0 warnings
`,
  ]);
  expect(readdirSync(space.at())).toEqual(["a.conf"]);
});

test("a misspelled key fails only under --strict", async () => {
  const config = `${CONFIG}a.channels.d.capacty = 5\n`;
  const warning = expect.stringMatching(/^a\.conf:18: warning: .*did you mean capacity\?/);
  expect(await validate(workspace(), config)).toEqual([0, warning]);
  expect(await validate(workspace(), config, "--strict")).toEqual([1, warning]);
});

test("every agent in a file is checked unless one is named", async () => {
  const config = CONFIG + CONFIG.replaceAll(/^a\./gm, "b.").replace("seq", "sqe");
  expect(await validate(workspace(), config)).toEqual([
    1,
    expect.stringContaining('a.conf:22: no source type "sqe" is installed; did you mean seq?'),
  ]);
  expect((await validate(workspace(), config, "-n", "a"))[0]).toBe(0);
});

test("a Java class is an error until one line maps it to a type", async () => {
  const config = CONFIG.replace("= null", "= com.example.Discard$Builder");
  const [code, text] = await validate(workspace(), config);
  const line = /with the line (.*) = TYPE/.exec(text)[1];
  expect([code, (await validate(workspace(), `${config}${line} = null\n`))[0]]).toEqual([1, 0]);
});

test("config filters supply values that validate does not ask for, and that no log shows", async () => {
  const space = workspace();
  chmodSync(
    space.write("vault.sh", '#!/bin/sh\ntouch asked\n[ "$2" = COUNT ] && echo 0002 && echo ignored'),
    0o755,
  );
  const config = `${CONFIG}a.configfilters = vault e
a.configfilters.vault.type = external
a.configfilters.vault.command = ./vault.sh read
a.configfilters.e.type = env
a.sinks.j.channel = c
a.sources.r.channels = c
a.sinkgroups =
a.sources.r.totalEvents = \${vault['COUNT']}
a.sinks.k.sink.directory = a.conf/\${e[PLACE]}/\${env:DB_PASSWORD}
`;
  const env = { PLACE: "s3cret-place", DB_PASSWORD: "hunter22" };
  space.write("a.conf", config);
  expect(await space.run(["validate", "-f", "a.conf"], env).exited).toBe(0);
  expect(readdirSync(space.at())).not.toContain("asked");

  const agent = space.run(["agent", "-f", "a.conf"], env);
  await expect.poll(() => agent.stderr).toContain("a.conf/****/****");
  expect(agent.stderr).not.toMatch(/s3cret|hunter/);
  await agent.stop();

  space.write("a.conf", config.replace("COUNT", "OTHER"));
  const failed = space.run(["agent", "-f", "a.conf"], env);
  expect(await failed.exited).toBe(1);
  expect(failed.stderr).toContain(
    "a.conf:25: a.sources.r.totalEvents: the config filter vault failed on OTHER: ./vault.sh exited with 1",
  );
});

test.each(readdirSync(join(import.meta.dirname, "../examples")).filter((name) => name.endsWith(".conf")))(
  "the example %s is valid",
  async (name) => {
    const process = workspace().run([
      "validate",
      "--strict",
      "-f",
      join(import.meta.dirname, "../examples", name),
      "-Ddir=/srv",
    ]);
    expect([await process.exited, process.stdout]).toEqual([0, expect.stringContaining("valid: 0 errors")]);
  },
);
