import assert from "node:assert/strict";
import { cpSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { auditOrder } from "../audit.ts";
import { workspace } from "../binary.ts";
import { numberedLines, randomFor } from "./inputs.ts";
import { until } from "./until.ts";

/** One process of a route, through its restarts. */
class AgentProcess {
  /** How long its last start took. */
  startMs = 300;
  isStopping = false;
  #start;
  #run;

  constructor(start) {
    this.#start = start;
  }

  get isUp() {
    return this.#run !== undefined;
  }

  get isRunning() {
    return this.log.includes("is running");
  }

  get log() {
    return this.#run?.stderr ?? "";
  }

  get pid() {
    return this.#run.child.pid;
  }

  /** Past `fileBytes`, writes to any file fall short and then fail, as on a full disk. */
  start(fileBytes) {
    const limit = fileBytes && ["sh", "-c", `ulimit -f ${Math.ceil(fileBytes / 512)}; exec "$@"`, "sh"];
    const began = performance.now();
    this.#run = this.#start(limit);
    this.isStopping = false;
    this.#run.child.stderr.on("data", (chunk) => {
      if (chunk.includes("is running")) this.startMs = performance.now() - began;
    });
  }

  signal(name) {
    this.isStopping ||= name === "SIGTERM";
    this.#run.child.kill(name);
  }

  /** Resolves to its exit code, or else the signal that ended it, and its log. */
  async end(signal) {
    const run = this.#run;
    this.#run = undefined;
    return { code: (await run.stop(signal)) ?? run.child.signalCode, log: run.stderr };
  }
}

/** A route that is set up in a folder of its own, with all that was sent into it and all that was done to it. */
export class Deployment {
  lines = 0;
  bytes = 0;
  /** How often each fault and rotation happened. */
  counts = {};
  /** For each output, what it should hold. */
  #sent = new Map();
  #journal = [];

  static async create(route, seed, env = {}) {
    const [space, random] = [workspace(), randomFor(seed)];
    const input = route.input(space, random);
    const { agents, outputs } = await route.build(space, input.keys);
    const processes = agents.map((config, index) => {
      const args = ["agent", "-f", space.write(`${index}.conf`, config), "--drain-timeout", "1"];
      return new AgentProcess((launcher) =>
        space.run(args, { ...env, HOME: space.at(`home${index}`) }, launcher),
      );
    });
    const deployment = Object.assign(new Deployment(), { space, random, input, outputs, agents: processes });
    // What is rotated out of a pattern before the very first start is not the agent's to read.
    await deployment.allRunning();
    return deployment;
  }

  note(what, details = "") {
    if (what === undefined) return;
    this.counts[what] = (this.counts[what] ?? 0) + 1;
    this.#journal.push(`${new Date().toISOString()} ${what}, after ${this.lines} lines\n${details}`);
  }

  send(count) {
    const text = numberedLines(this.lines, count, this.random);
    this.input.write(text);
    for (const output of this.outputs) this.#sentTo(output).push(text);
    this.lines += count;
    this.bytes += text.length;
    return text;
  }

  startAll() {
    for (const agent of this.agents) if (!agent.isUp) agent.start();
  }

  async allRunning() {
    this.startAll();
    await until(() => this.agents.every((agent) => agent.isRunning));
  }

  async kill(agent, what) {
    const wasStopping = agent.isStopping;
    const { code, log } = await agent.end("SIGKILL");
    // One that was stopping may have finished first.
    this.note(code === "SIGKILL" ? what : "clean stop", log);
    assert(
      code === "SIGKILL" || (code === 0 && wasStopping),
      `it had ended by itself, with ${code}:\n${log}`,
    );
  }

  async stop(agent) {
    await until(() => agent.isRunning);
    const { code, log } = await agent.end("SIGTERM");
    this.note("clean stop", log);
    assert.equal(code, 0, `it did not stop cleanly:\n${log}`);
  }

  /** Sends a last line, and resolves to whether that arrived everywhere. */
  async drain() {
    const last = Buffer.concat([Buffer.from(this.lines > 0 ? "\n" : ""), this.send(1)]);
    const hasArrived = async ({ read }) => Buffer.from(await read()).includes(last);
    this.startAll();
    const waiting = new Set(this.outputs);
    const isDone = async () => {
      for (const output of waiting) if (await hasArrived(output).catch(() => false)) waiting.delete(output);
      return waiting.size === 0 && this.input.isFinished();
    };
    return until(isDone, 100);
  }

  /** Lets the route finish in peace, and counts what is wrong with its outputs. */
  async audit() {
    const found = { lost: 0, repeated: 0, torn: 0, misplaced: 0, stalled: Number(!(await this.drain())) };
    for (const agent of this.agents) await this.stop(agent);
    for (const output of this.outputs) {
      const counts = auditOrder(Buffer.concat(this.#sentTo(output)), await output.read());
      for (const [name, count] of Object.entries(counts)) found[name] += count;
    }
    return found;
  }

  /** In a long run with no faults: checks and removes finished output, and lets old input be deleted. */
  async discardDelivered() {
    for (const output of this.outputs) {
      const [sent, finished] = [Buffer.concat(this.#sentTo(output)), await output.takeFinished()];
      assert(finished.equals(sent.subarray(0, finished.length)), "the output differs from the input");
      this.#sent.set(output, [sent.subarray(finished.length)]);
    }
    this.input.noteDelivered(3);
  }

  #sentTo(output) {
    return this.#sent.get(output) ?? this.#sent.set(output, []).get(output);
  }

  /** Copies the folder out of the test's reach, with a journal of faults and logs, and says where to. */
  keepEvidence() {
    const copy = join(tmpdir(), `kept-${basename(this.space.at())}`);
    cpSync(this.space.at(), copy, { recursive: true, preserveTimestamps: true });
    writeFileSync(join(copy, "journal.txt"), this.#journal.join(""));
    return copy;
  }
}

export async function expectFlawless(deployment, onFound) {
  const found = await deployment.audit();
  onFound?.(found);
  if (Object.values(found).some(Boolean))
    assert.fail(`${JSON.stringify(found)}; see ${deployment.keepEvidence()}`);
}
