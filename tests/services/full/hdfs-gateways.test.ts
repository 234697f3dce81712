import { readFileSync } from "node:fs";
import { inspect } from "node:util";
import { checkFileSystem } from "@millrace/testkit";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import {
  connect,
  expectExactlyOnce,
  expectEveryCall,
  newDirectory,
  ODD_NAMES,
  plugin,
  tailInto,
} from "../hadoop/helpers.ts";
import { startHadoop } from "../hadoop/service.js";
import { CERTIFICATE, startKnox } from "../knox/service.js";

vi.setConfig({ testTimeout: 480_000 });

const LOGIN = { user: "guest", password: "guest-secret" };
const tls = { ca: readFileSync(CERTIFICATE) };

let cluster, knox;
beforeAll(async () => {
  cluster = await startHadoop({ httpFs: true, settings: { "dfs.permissions.enabled": false } });
  knox = await startKnox(cluster.urls[0], LOGIN);
});
afterAll(() => Promise.all([cluster?.stop(), knox?.stop()]));

describe.each([
  { gateway: "HttpFS", url: () => cluster.httpFsUrl, login: {}, auth: undefined },
  {
    gateway: "Knox",
    url: () => knox.url,
    login: { ...LOGIN, truststore: CERTIFICATE },
    auth: { type: "basic", ...LOGIN },
  },
])("$gateway", ({ url, login, auth }) => {
  it.each(ODD_NAMES)("takes the name %s as it is", async (name) => {
    await expectEveryCall(connect(url(), { auth, tls }), [name]);
  });

  it("conforms as a file system", async () => {
    const config = { httpAddress: url(), ...login };
    const rules = await checkFileSystem({
      plugin,
      type: "hdfs",
      config,
      directory: "/checks",
      timeoutMs: 60_000,
    });
    expect(rules).toContain("cuts an abandoned file, and appends to it");
  });

  it("gets each line once from a sink that is killed", async () => {
    const directory = newDirectory();
    const keys = Object.fromEntries(Object.entries(login).map(([key, value]) => [`hdfs.fs.${key}`, value]));
    const sink = { "hdfs.path": directory, "hdfs.httpAddress": url(), "hdfs.rollInterval": 3, ...keys };
    const flow = tailInto(connect(cluster.urls), directory, sink);
    const stopLogging = flow.keepLogging();
    for (let kills = 0; kills < 3; kills++) {
      flow.start();
      await flow.untilItGrows();
      await flow.untilItGrows();
      await flow.stop("SIGKILL");
    }
    stopLogging();
    flow.start();
    await expectExactlyOnce(flow);
    expect(flow.stderr).not.toContain(LOGIN.password);
  });
});

it("reports a wrong password at Knox without showing it", async () => {
  const hdfs = connect(knox.url, { tls, auth: { type: "basic", ...LOGIN, password: "wrong-secret" } });
  const error = await hdfs.status("/").catch((caught) => caught);
  expect(error).toMatchObject({ code: "EAUTH", status: 401 });
  expect(inspect(error)).not.toContain("wrong-secret");
});
