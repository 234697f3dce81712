import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { inspect } from "node:util";
import { afterAll, beforeAll, expect, it } from "vitest";
import { workspace } from "../binary.ts";
import {
  bytes,
  connect,
  expectExactlyOnce,
  expectEveryCall,
  fileSystem,
  newDirectory,
  tailInto,
} from "./hadoop/helpers.ts";
import { secured, startKdc } from "./hadoop/kerberos.js";
import { startHadoop } from "./hadoop/service.js";

const tls = { ca: readFileSync(join(import.meta.dirname, "../../packages/tls/fixtures/certificate.pem")) };
const TOKEN_LIFE_MS = 15_000;

let kdc, cluster;
beforeAll(async () => {
  kdc = await startKdc({ alice: "1h", flume: "1h", brief: "10s" });
  process.env.KRB5_CONFIG = kdc.config;
  cluster = await startHadoop(
    secured(kdc, {
      "dfs.permissions.enabled": false,
      "dfs.namenode.delegation.token.renew-interval": TOKEN_LIFE_MS,
      "hadoop.proxyuser.flume.hosts": "*",
      "hadoop.proxyuser.flume.users": "bob",
    }),
  );
});
afterAll(() => Promise.all([cluster?.stop(), kdc?.stop()]));

const keytabOf = (user) => ({ type: "kerberos", principal: kdc.principal(user), keytab: kdc.keytab(user) });
const as = (user, options = {}) => connect(cluster.urls, { tls, auth: keytabOf(user), ...options });
const ownerOfNewFile = async (hdfs, path = `${newDirectory()}/f`) => (
  await hdfs.create(path, bytes("x")),
  (await hdfs.status(path)).owner
);

it("logs in from a keytab, as several users in one process", async () => {
  await expectEveryCall(as("alice"));
  const clients = [as("alice"), as("flume"), as("flume", { proxyUser: "bob" })];
  expect(await Promise.all(clients.map((hdfs) => ownerOfNewFile(hdfs)))).toEqual(["alice", "flume", "bob"]);
});

it("logs in from the ticket cache", async () => {
  const hdfs = connect(cluster.urls, { tls, auth: { type: "kerberos" } });
  await expect(hdfs.status("/")).rejects.toThrow(/from the ticket cache failed/);
  await kdc.kinit("alice");
  expect(await ownerOfNewFile(hdfs)).toBe("alice");
});

it("names what is wrong with a login", async () => {
  const failure = (options) => as("alice", options).status("/");
  await expect(failure({ auth: { type: "simple" } })).rejects.toThrow("the server asks for Kerberos");
  await expect(failure({ tls: {} })).rejects.toThrow(/self-signed certificate/);
  await expect(failure({ auth: { ...keytabOf("alice"), keytab: kdc.keytab("none") } })).rejects.toThrow(
    /keytab cannot/,
  );
  await expect(failure({ auth: { ...keytabOf("alice"), keytab: kdc.keytab("flume") } })).rejects.toThrow(
    /login of alice@\S+ from \S+flume.keytab failed/,
  );
  await expect(failure({ proxyUser: "bob" })).rejects.toThrow(/not allowed to impersonate bob/);
});

it("reads a token's file again once the token is refused, and never shows one", async () => {
  const [alice, space] = [as("alice"), workspace()];
  const first = await alice.getDelegationToken();
  const keys = { hadoopConfDir: cluster.confDir, delegationTokenFile: space.write("token", `${first}\n`) };
  const [files, directory] = [fileSystem(keys), newDirectory()];
  await files.makeDirectory(directory);
  expect(await alice.renewDelegationToken(first)).toBeGreaterThan(Date.now());
  await alice.cancelDelegationToken(first);
  const error = await files.status(directory).catch((caught) => caught);
  expect(error).toMatchObject({ code: "EAUTH" });
  expect(inspect(error)).not.toContain(first);
  space.write("token", await alice.getDelegationToken());
  expect(await files.status(directory)).toMatchObject({ isDirectory: true });
});

it("keeps the sink writing past the life of its tickets and tokens", async () => {
  const directory = newDirectory();
  const sink = {
    "hdfs.path": cluster.uri + directory,
    "hdfs.kerberosPrincipal": kdc.principal("brief"),
    "hdfs.kerberosKeytab": kdc.keytab("brief"),
    "hdfs.rollInterval": 3,
  };
  const flow = tailInto(as("alice"), directory, sink, {
    HADOOP_CONF_DIR: cluster.confDir,
    KRB5_CONFIG: kdc.config,
  });
  const stopLogging = flow.keepLogging();
  flow.start();
  await flow.untilItGrows();
  const logins = kdc.logins("brief");
  await sleep(TOKEN_LIFE_MS);
  await flow.untilItGrows();
  expect(kdc.logins("brief")).toBeGreaterThan(logins);
  stopLogging();
  await expectExactlyOnce(flow);
  expect(flow.stderr).not.toMatch(/delegation=|Kerberos|GETDELEGATIONTOKEN/);
});
