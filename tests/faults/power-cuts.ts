// Runs a real agent, in this process, on a simulated disk. Then for each step of that run it puts back what a power
// cut could have left, starts the agent on that, and audits what it makes of it.

import { mount } from "./disk/intercept.ts";
import assert from "node:assert/strict";
import { utimesSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { TestAgent } from "@millrace/testkit";
import { onTestFinished } from "vitest";
import fileChannel from "../../plugins/file-channel/dist/index.js";
import fileRollPlugin from "../../plugins/file-roll/dist/index.js";
import memory from "../../plugins/memory/dist/index.js";
import spooldir from "../../plugins/spooldir/dist/index.js";
import taildir from "../../plugins/taildir/dist/index.js";
import { auditOrder } from "../audit.ts";
import { workspace } from "../binary.ts";
import { afterPowerCut, imageOf, stepsOf } from "./disk/image.ts";
import { SimulatedDisk } from "./disk/simulated-disk.ts";
import { numberedLines, pick, randomFor } from "./inputs.ts";
import { CHANNELS, configOf, fileRoll } from "./routes.ts";
import { until } from "./until.ts";

/** A folder of the simulated disk, as a config names it. */
const onDisk = (name) => `\${sys:dir}/${name}`;

/** A step's `sent` lines may arrive from then on, and those up to its `owed` must. */
const TAILDIR = {
  keys: { type: "taildir", filegroups: "g", "filegroups.g": onDisk("in/app.log"), writePosInterval: 25 },
  send: ({ disk }, sent, owed) => disk.addInput(`${disk.root}/in/app.log`, sent, { sent, owed }),
};
const spooled = (keys) => ({
  keys: { type: "spooldir", spoolDir: onDisk("in"), ...keys },
  send({ disk }, sent, owed) {
    disk.addInput(`${disk.root}/in/${owed}`, sent, { sent, owed });
    utimesSync(`${disk.root}/in/${owed}`, 1, owed);
  },
});
const CLIENT = {
  keys: { type: "test" },
  async send({ disk, agent }, sent, owed) {
    disk.record({ sent });
    await agent.emit(String(sent).split("\n").slice(0, -1)).accepted;
    disk.record({ owed });
  },
};

const FILE = { ...CHANNELS.file, maxFileSize: 3000 };
const TWO_DISKS = { ...FILE, dataDirs: `${onDisk("one")},${onDisk("two")}`, checkpointDir: onDisk("ledger") };

export const DISK_ROUTES = {
  "taildir-memory": { source: TAILDIR, channel: CHANNELS.memory },
  "taildir-file": { source: TAILDIR, channel: FILE },
  "spooldir-memory": { source: spooled({ deletePolicy: "immediate" }), channel: CHANNELS.memory },
  "spooldir-file": { source: spooled({ trackingPolicy: "tracker_dir" }), channel: FILE },
  "client-file": { source: CLIENT, channel: TWO_DISKS },
};

/** So long that the ledger, which names it, takes more than one sector. */
const OUTPUT = "out".padEnd(200, "-");

/** Each says, for a step that may fail, whether it does. */
export const DISK_FAULTS = {
  "a sound disk": () => () => false,
  "failed syncs": (random) => {
    let left = 6;
    return (what) => what === "sync" && random() < 0.06 && left-- > 0;
  },
  "a full disk": (random) => {
    let [spells, refusals] = [3, 0];
    return (what) => {
      if (what !== "space") return false;
      if (refusals <= 0 && random() < 0.06 && spells-- > 0) refusals = 3;
      return refusals-- > 0;
    };
  },
};

export class Rig {
  constructor({ source, channel }, random) {
    const attic = workspace();
    this.agent = new TestAgent({ plugins: [taildir, spooldir, memory, fileChannel, fileRollPlugin] });
    this.disk = new SimulatedDisk(this.agent.directory, attic.at(), random);
    this.source = source;
    this.random = random;
    this.read = () => attic.output(`../${this.disk.root.split("/").at(-1)}/${OUTPUT}`);
    const config = (folder) => configOf(source.keys, [{ channel, sink: fileRoll(folder) }]);
    this.configs = { sound: config(onDisk(OUTPUT)), deadSink: config(attic.write("not-a-directory", "")) };
    this.disk.makeDirectories(`${this.disk.root}/in`);
    this.disk.restore(stepsOf(imageOf(this.disk.steps, this.disk.root)));
    const unmount = mount(this.disk);
    onTestFinished(() => (unmount(), this.agent.dispose()));
  }

  get #sent() {
    return this.disk.steps.flatMap(({ sent }) => sent ?? []);
  }

  async #send(count) {
    const first = String(Buffer.concat(this.#sent)).split("\n").length - 1;
    const text = numberedLines(first, count, this.random);
    await this.source.send(this, text, first + count);
    return text;
  }

  /** Three runs, each with a clean stop. The sink is dead in the second, which so leaves a backlog. */
  async live(fails) {
    for (const config of ["sound", "deadSink", "sound"]) {
      this.disk.fails = fails;
      await this.agent.start(this.configs[config]);
      await until(() => this.agent.status("source").state === "running");
      let last;
      for (let burst = 0; burst < 3; burst++, await sleep(this.random() * 40))
        last = await this.#send(1 + Math.floor(this.random() * 25));
      if (config === "sound") await until(() => this.read().includes(last));
      this.disk.fails = () => false;
      await this.agent.stop({ drainMs: config === "sound" ? 10_000 : 0 });
    }
    this.disk.checkHistory();
    return this.disk.steps;
  }

  /** Starts on what these steps leave, sends one more line, and counts what is wrong with the output. */
  async recover(steps) {
    this.disk.restore(steps);
    this.agent.logs.length = 0;
    const lines = String(Buffer.concat(this.#sent))
      .split(/(?<=\n)/)
      .filter(Boolean);
    const owed = Math.max(0, ...steps.map((step) => step.owed ?? 0));
    await this.agent.start(this.configs.sound);
    const sending = this.agent.status("source").state === "running" ? this.#send(1) : undefined;
    const last = await sending;
    const hasArrived = last !== undefined && (await until(() => this.read().includes(last), 1, 10_000));
    await this.agent.stop();
    const output = this.read();
    // Lines that were sent and not acknowledged need not arrive.
    const expected = lines.filter((line, index) => index < owed || output.includes(line));
    const found = auditOrder(Buffer.from(expected.join("") + String(last ?? "")), output);
    // An append whose middle was lost looks like damage. Its end is kept, and so arrives before the middle does.
    if (this.agent.logs.some((line) => line.includes("damaged bytes"))) found.misplaced = 0;
    return { ...found, stalled: Number(!hasArrived) };
  }

  cut(steps, survival) {
    const image = imageOf(
      afterPowerCut(steps, () => this.random() < survival),
      this.disk.root,
    );
    const facts = steps.flatMap(({ sent, owed }) => (sent || owed ? { sent, owed } : []));
    return [...facts, ...stepsOf(image)];
  }
}

/**
 * Cuts the power after every step of one run, or with `share` below 1 after some, and throws at the first flaw.
 * Returns how many steps and recoveries there were.
 */
export async function cutPowerEverywhere(route, { seed, fault = "a sound disk", share = 1 }) {
  const random = randomFor(seed);
  const rig = new Rig(route, random);
  const history = await rig.live(DISK_FAULTS[fault](random));
  let recoveries = 0;

  async function check(steps, survival) {
    const found = await rig.recover(survival === undefined ? steps : rig.cut(steps, survival));
    recoveries++;
    if (!Object.values(found).some(Boolean)) return;
    const lines = rig.disk
      .describe(steps)
      .filter((line, at) => at >= steps.length - 25 || line.startsWith("unsynced"));
    const crash = survival === undefined ? "a kill" : `a power cut that ${survival} of the unsynced survived`;
    assert.fail(
      [`${JSON.stringify(found)} after ${crash}, following:`, ...lines, ...rig.agent.logs].join("\n"),
    );
  }

  for (let length = 1; length <= history.length; length++) {
    if (random() >= share && length < history.length) continue;
    const steps = history.slice(0, length);
    await check(steps, 0);
    // A kill leaves all that is unsynced in the cache, for the next power cut to take.
    const isKill = fault !== "failed syncs" && route.source !== CLIENT && random() < 0.4;
    await check(steps, isKill ? undefined : pick(random, [0.5, 0.5, 0.9]));
    if (!isKill && route.source === CLIENT) continue;
    const recovery = rig.disk.steps;
    const start = isKill ? length : recovery.findLastIndex((step) => step.isDurable && !step.sent);
    await check(
      recovery.slice(0, start + 1 + Math.floor(random() * (recovery.length - start))),
      pick(random, [0, 0.5]),
    );
  }
  return { steps: history.length, recoveries };
}
