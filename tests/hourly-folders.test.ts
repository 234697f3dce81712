import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { workspace } from "./binary.ts";

const EXAMPLE = join(import.meta.dirname, "../examples/web-logs-to-hourly-folders.conf");

test("the example files web logs under the hour of each request", { timeout: 60_000 }, async () => {
  const space = workspace();
  const [first, second, late] = ["00:59:59 +0100", "01:00:00 +0100", "00:30:00 +0100"].map(
    (time) => `192.0.2.1 - - [05/Mar/2024:${time}] "GET / HTTP/1.1" 200 512\n`,
  );
  for (const folder of ["logs", "out"]) mkdirSync(space.at(folder));
  space.write("logs/access.log", first + second + late);
  const names = () =>
    readdirSync(space.at("out"), { recursive: true, encoding: "utf8" }).filter((name) =>
      name.includes(".gz"),
    );

  const agent = space.run(["agent", "-f", EXAMPLE, `-Ddir=${space.at()}`]);
  await expect.poll(names, { timeout: 45_000 }).toHaveLength(2);
  expect(await agent.stop()).toBe(0);
  const files = names().map((name) => [
    name.replace(/\d{13}/, "N"),
    String(gunzipSync(readFileSync(space.at("out", name)))),
  ]);
  expect(Object.fromEntries(files)).toEqual({
    "day=2024-03-04/hour=23/access.N.gz": first + late,
    "day=2024-03-05/hour=00/access.N.gz": second,
  });
});

test("more folders than the process may open files do not stop it", { timeout: 120_000 }, async () => {
  const space = workspace();
  const hours = Array.from(
    { length: 300 },
    (_, hour) => `${10 + (hour % 15)}/Mar/2024:${String(Math.floor(hour / 15)).padStart(2, "0")}`,
  );
  for (const folder of ["logs", "out"]) mkdirSync(space.at(folder));
  space.write("logs/access.log", hours.map((hour) => `[${hour}:00:00 +0000]\n`).join(""));
  const names = () =>
    readdirSync(space.at("out"), { recursive: true, encoding: "utf8" }).filter((name) =>
      name.includes(".gz"),
    );

  const agent = space.run(["agent", "-f", EXAMPLE, `-Ddir=${space.at()}`], {}, [
    "sh",
    "-c",
    'ulimit -n 256; exec "$@"',
    "sh",
  ]);
  await expect.poll(names, { timeout: 90_000 }).toHaveLength(300);
  expect([await agent.stop(), agent.stderr]).toEqual([0, expect.not.stringContaining("EMFILE")]);
});
