// Rounds of faults, each of which ends in one `kill -9`. The seed fixes the faults; the instants at which they
// strike also depend on the machine.

import { setTimeout as sleep } from "node:timers/promises";
import { pick, randomFor } from "./inputs.ts";
import { until } from "./until.ts";

const MOST_BURSTS = 25;

/** Writes and rotates for as long as `work` takes. */
export async function underLoad(deployment, work) {
  const { random, input, agents } = deployment;
  let isOver = false;
  const write = async () => {
    for (let bursts = 0, rotations = 0; !isOver; await sleep(random() * 8)) {
      const isRunning = agents[0].isRunning;
      if (rotations < 2 && random() < (isRunning ? 0.08 : 0.01)) {
        deployment.note(await input.disturb());
        rotations++;
      }
      // The bursts thin out, so that a long wait neither ends in silence nor writes without bound.
      if (random() < (isRunning ? 1 : 0.02))
        deployment.send(1 + Math.floor(random() ** 2 * (bursts++ < MOST_BURSTS ? 800 : 10)));
    }
  };
  await Promise.all([write(), work().finally(() => (isOver = true))]);
}

/** Waits until lines are arriving, and then for a random moment more. */
async function midFlow(deployment, random) {
  const { size } = pick(random, deployment.outputs);
  const before = await size();
  deployment.send(1);
  await until(async () => (await size()) > before, 2, 5000);
  await sleep(random() ** 2 * 150);
}

/** Each brings a victim, which may be up or down, to the moment of its kill. */
export const FAULTS = {
  async "kill in mid-flow"(deployment, random) {
    await deployment.allRunning();
    await midFlow(deployment, random);
  },

  async "kill in a backlog"(deployment, random) {
    deployment.send(20_000);
    deployment.startAll();
    await midFlow(deployment, () => random() / 2);
  },

  /** The first half of a start only loads code. */
  async "kill in recovery"(deployment, random, victim) {
    if (victim.isUp) await deployment.kill(victim, "kill before a restart");
    deployment.startAll();
    const began = performance.now();
    const waitMs = victim.startMs * (0.6 + 0.5 * random());
    await until(() => victim.isRunning || performance.now() - began > waitMs);
  },

  /** Its sink or channel fails in the middle of a write, again and again, for longer than a checkpoint takes. */
  async "kill with writes failing"(deployment, random, victim) {
    if (victim.isUp) await deployment.kill(victim, "kill before a restart");
    victim.start(100_000 + random() * 400_000);
    deployment.startAll();
    deployment.send(6000);
    await until(() => victim.log.includes("EFBIG"), 2, 5000);
    await sleep(300 + random() * 200);
  },

  /** The last agent hangs: a collector, where the route has one. */
  async "kill after a hang"(deployment, random) {
    await FAULTS["kill in mid-flow"](deployment, random);
    const last = deployment.agents.at(-1);
    last.signal("SIGSTOP");
    await sleep(300 + random() * 300);
    last.signal("SIGCONT");
    await sleep(random() * 30);
  },

  async "kill in a stop"(deployment, random, victim) {
    await FAULTS["kill in mid-flow"](deployment, random);
    victim.signal("SIGTERM");
    await sleep(random() * 15);
  },

  async "kill after a clean stop"(deployment, random, victim) {
    await FAULTS["kill in mid-flow"](deployment, random);
    await deployment.stop(victim);
    await FAULTS["kill in recovery"](deployment, random, victim);
  },
};

const MIX = ["kill in mid-flow", "kill in mid-flow", "kill in recovery", ...Object.keys(FAULTS)];

export const killsIn = (counts) =>
  Object.entries(counts).reduce((sum, [what, count]) => sum + (what.startsWith("kill") ? count : 0), 0);

/** Kills the agents of a deployment at least so many times. */
export async function killRepeatedly(deployment, { seed, kills, faults = MIX }) {
  const random = randomFor(-seed);
  const restAt = Math.floor(kills * (0.3 + 0.3 * random()));
  for (let hasRested = false; killsIn(deployment.counts) < kills;) {
    const [fault, victim] = [pick(random, faults), pick(random, deployment.agents)];
    await underLoad(deployment, async () => {
      await FAULTS[fault](deployment, random, victim);
      await deployment.kill(victim, fault);
    });
    if (hasRested || killsIn(deployment.counts) < restAt) continue;
    // From here on, old generations are deleted too.
    hasRested = true;
    if (!(await deployment.drain())) return;
    await deployment.stop(deployment.agents[0]);
    deployment.input.noteDelivered();
  }
}
