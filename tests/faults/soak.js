// `npm run soak`: the long runs of the scenarios in ./soak, each under Vitest.

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { parseArgs } from "node:util";

const SCENARIOS = ["kills", "power-cuts", "full-disk", "backlog", "memory"];
const USAGE = `npm run soak -- [SCENARIO...] [OPTIONS]

Scenarios, by default all: ${SCENARIOS.join(", ")}

  --seed N        the first seed; each trial takes the next (1)
  --kills N       kills in all, shared among the routes (1000)
  --minutes N     the length of the memory scenario (20)
  --gigabytes N   the size of the backlog (10)
  --routes REGEX  only the routes with such a name`;

const option = (value) => ({ type: "string", default: value });
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: option("1"),
    kills: option("1000"),
    minutes: option("20"),
    gigabytes: option("10"),
    routes: option(""),
    help: { type: "boolean" },
  },
});
const { help, routes, ...numbers } = values;
const mistakes = [
  ...positionals.filter((name) => !SCENARIOS.includes(name)).map((name) => `there is no scenario ${name}`),
  ...Object.keys(numbers).flatMap((name) =>
    Number(numbers[name]) > 0 ? [] : `--${name} needs a number above 0`,
  ),
];
if (help || mistakes.length > 0) {
  console.log([...mistakes, USAGE].join("\n"));
  process.exit(help ? 0 : 2);
}

const SOAK = JSON.stringify({
  routes,
  ...Object.fromEntries(Object.entries(numbers).map(([name, text]) => [name, Number(text)])),
});
for (const name of positionals.length > 0 ? positionals : SCENARIOS) {
  const config = join(import.meta.dirname, "soak/vitest.config.ts");
  // A mount namespace lets any user mount a small disk, which is gone when the run ends.
  const launcher = name === "full-disk" ? ["unshare", "--user", "--map-root-user", "--mount"] : [];
  const [command, ...args] = [...launcher, "vitest", "run", "--config", config, `soak/${name}.test.ts`];
  const { status, error } = spawnSync(command, args, { stdio: "inherit", env: { ...process.env, SOAK } });
  if (error) throw error;
  if (status !== 0) process.exitCode = 1;
}
