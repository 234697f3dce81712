import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";

/** Runs in a process of its own, whose standard input is a named pipe that it also writes to. */
const CHECK = `
import { appendFile } from "node:fs/promises";
import { checkSource, TestAgent } from "@millrace/testkit";
import plugin from "@millrace/plugin-stdin";

// The first start opens standard input for the life of the process, which is no leak.
const agent = new TestAgent({ plugins: [plugin] });
await agent.start("a.sources.r.type = stdin");
await agent.dispose();

const send = (texts) => appendFile(process.argv[1], texts.join("\\n") + "\\n");
console.log(await checkSource({ plugin, type: "stdin", send }));
process.exit();
`;

test("keeps a source's contract", async () => {
  const directory = await mkdtemp(join(tmpdir(), "millrace-stdin-"));
  onTestFinished(() => rm(directory, { recursive: true }));
  const script = 'mkfifo "$0" && exec "$1" --input-type=module --eval "$2" "$0" <>"$0"';
  const command = ["-c", script, join(directory, "input"), process.execPath, CHECK];
  const { stdout } = await promisify(execFile)("sh", command, { cwd: import.meta.dirname });
  expect(stdout).toContain("loses nothing through restarts");
});
