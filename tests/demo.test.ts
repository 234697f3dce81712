import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { workspace } from "./binary.ts";

test("the demo delivers every line that it writes, and says where", async () => {
  const { at } = workspace();
  const script = join(import.meta.dirname, "../scripts/start.js");
  const { stdout } = await promisify(execFile)(process.execPath, [script], { env: { TMPDIR: at() } });
  expect(stdout).toMatch(/Watch it at +http:\/\/127\.0\.0\.1:\d+\/#[\w-]{32}\n/);
  expect(stdout).toMatch(/\n([1-9]\d*) lines were written, and \1 are in .*\/out\n$/);
});
