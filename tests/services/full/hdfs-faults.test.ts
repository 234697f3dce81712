import { expect, it, onTestFinished, vi } from "vitest";
import { connect, expectExactlyOnce, newDirectory, tailInto } from "../hadoop/helpers.ts";
import { startHadoop } from "../hadoop/service.js";

vi.setConfig({ testTimeout: 480_000 });

/** A cluster, and an agent that has begun to write a steady flow to it. */
async function flowing(options, keys = {}) {
  const cluster = await startHadoop(options);
  onTestFinished(() => cluster.stop());
  const [hdfs, directory] = [connect(cluster.urls), newDirectory()];
  const sink = { "hdfs.path": cluster.uri + directory, "hdfs.rollInterval": 5, ...keys };
  const flow = tailInto(hdfs, directory, sink, { HADOOP_CONF_DIR: cluster.confDir });
  const stopLogging = flow.keepLogging();
  flow.start();
  await flow.untilItGrows();
  await flow.untilItGrows();
  return { cluster, flow, stopLogging };
}

const FAILURE = /APPEND|CREATE/;

it("writes each line once although its only DataNode is killed in mid-write, and later frozen", async () => {
  const { cluster, flow, stopLogging } = await flowing({ dataNodes: 1 }, { "hdfs.callTimeout": 5000 });
  const [dataNode] = cluster.dataNodes;
  await dataNode.kill();
  await expect.poll(() => flow.stderr).toMatch(FAILURE);
  await dataNode.start();
  await flow.untilItGrows();

  // What it was sent meanwhile completes late.
  const logged = flow.stderr.length;
  dataNode.signal("SIGSTOP");
  await expect.poll(() => flow.stderr.slice(logged)).toContain("no answer in time");
  dataNode.signal("SIGCONT");
  await flow.untilItGrows();
  stopLogging();
  await expectExactlyOnce(flow);
});

it("goes on with the DataNode that is left", async () => {
  const { cluster, flow, stopLogging } = await flowing({ dataNodes: 2, settings: { "dfs.replication": 2 } });
  await cluster.dataNodes[0].kill();
  await flow.untilItGrows();
  await flow.untilItGrows();
  stopLogging();
  await expectExactlyOnce(flow);
});

it("writes each line once across the death of the active NameNode", async () => {
  const { cluster, flow, stopLogging } = await flowing({ highAvailability: true, dataNodes: 1 });
  const [active, standby] = cluster.nameNodes;
  await active.kill();
  await standby.tell("activate");
  await flow.untilItGrows();
  await flow.untilItGrows();

  // A new agent meets a standby first.
  await active.start("namenode nn1");
  await flow.stop("SIGKILL");
  flow.start();
  await flow.untilItGrows();
  stopLogging();
  await expectExactlyOnce(flow);
});
