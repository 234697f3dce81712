// The real binary receives from util-linux's logger and from rsyslogd.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { hostname } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { freePort } from "@millrace/testkit";
import { expect, onTestFinished, test } from "vitest";
import { workspace } from "../binary.ts";

const STORES = join(import.meta.dirname, "../../packages/tls/fixtures");
const env = { PATH: `${process.env.PATH}:/usr/sbin`, TZ: "Asia/Kolkata" };

/** Starts an agent, and returns a function that gives the events it has written. */
async function startAgent(space, sourceKeys) {
  const config = space.write(
    "agent.conf",
    `a.sources = r
     a.channels = c
     a.sinks = k
     a.sources.r.channels = c
     a.sources.r.host = 127.0.0.1
     ${sourceKeys.map((line) => `a.sources.r.${line}`).join("\n")}
     a.channels.c.type = memory
     a.sinks.k.type = file_roll
     a.sinks.k.channel = c
     a.sinks.k.sink.directory = ${space.at("out")}
     a.sinks.k.sink.serializer = header_and_text`,
  );
  const agent = space.run(["agent", "-n", "a", "-f", config], env);
  await expect.poll(() => agent.stdout + agent.stderr).toContain("listening on");
  return () =>
    Array.from(
      space
        .output()
        .toString()
        .matchAll(/^\{(.*?)\} (.*(?:\n(?!\{|$).*)*)/gm),
      ([, headers, body]) => ({
        ...Object.fromEntries(headers.split(", ").map((header) => header.split("="))),
        body,
      }),
    );
}

function expectFromThisHost(event) {
  expect(event).toMatchObject({
    Facility: "19",
    Severity: "3",
    host: expect.stringContaining(hostname().split(".")[0]),
  });
  expect(event["syslog.inferred"]).toBeUndefined();
  expect(Math.abs(event.timestamp - Date.now())).toBeLessThan(120_000);
}

test.each([
  ["syslogudp", "--udp --rfc3164", "shop: ", "café"],
  ["syslogudp", "--udp --rfc5424=notq", "shop - - - ", `${"x".repeat(8000)}\n\tat line two`],
  ["syslogtcp", "--tcp --rfc3164", "shop: ", "x".repeat(10_000)],
  ["syslogtcp", "--tcp --rfc5424=notq --octet-count", "shop - - - ", "café\n\tat line two"],
  ["multiport_syslogtcp", "--tcp --rfc5424=notq", "shop - - - ", "café"],
])("%s receives from logger %s", async (type, flags, prefix, message) => {
  const port = await freePort();
  const events = await startAgent(workspace(), [
    `type = ${type}`,
    `port${type.startsWith("multi") ? "s" : ""} = ${port}`,
  ]);
  const options = `--server 127.0.0.1 --port ${port} --size 20000 --priority local3.err --tag shop ${flags}`;
  await promisify(execFile)("logger", [...options.split(" "), message], { env });
  await expect.poll(() => events().map(({ body }) => body)).toEqual([prefix + message]);
  expectFromThisHost(events()[0]);
});

const TLS = `StreamDriver="gtls" StreamDriverMode="1" StreamDriverAuthMode="x509/name" StreamDriverPermittedPeers="localhost"`;
const TLS_KEYS = ["ssl = true", `keystore = ${STORES}/keytool.p12`, "keystore-password = store-secret"];

test.each([
  { name: "its traditional format", action: `protocol="tcp"`, prefix: "shop " },
  { name: "ISO stamps", action: `protocol="tcp" template="RSYSLOG_ForwardFormat"`, prefix: "shop " },
  {
    name: "counted RFC 5424",
    action: `protocol="tcp" TCP_Framing="octet-counted" template="RSYSLOG_SyslogProtocol23Format"`,
    prefix: "shop - - - ",
  },
  {
    name: "TLS",
    action: `protocol="tcp" TCP_Framing="octet-counted" ${TLS}`,
    prefix: "shop ",
    keys: TLS_KEYS,
  },
  { name: "UDP", action: `protocol="udp"`, prefix: "shop ", keys: ["type = syslogudp"], count: 100 },
])("rsyslogd forwards a file with $name", async ({ action, prefix, keys = [], count = 5000 }) => {
  const space = workspace();
  const port = await freePort();
  const events = await startAgent(space, ["type = syslogtcp", `port = ${port}`, ...keys]);
  const lines = Array.from({ length: count }, (_, index) => `order ${index} at the café`);
  const config = space.write(
    "rsyslog.conf",
    `global(workDirectory="${space.at()}" net.enableDNS="off" DefaultNetstreamDriverCAFile="${STORES}/certificate.pem")
     module(load="imfile")
     input(type="imfile" file="${space.write("app.log", `${lines.join("\n")}\n`)}" tag="shop" facility="local3" severity="err" ruleset="forward")
     ruleset(name="forward") { action(type="omfwd" target="127.0.0.1" port="${port}" ${action}) }
     action(type="omfile" file="${space.at("rsyslog.log")}")`,
  );
  const rsyslogd = spawn("rsyslogd", ["-n", "-f", config, "-i", space.at("pid")], { env, stdio: "inherit" });
  await once(rsyslogd, "spawn");
  onTestFinished(async () => {
    if (rsyslogd.kill("SIGKILL")) await once(rsyslogd, "exit");
  });

  await expect.poll(() => events().length, { interval: 100 }).toBe(count);
  expect(events().map(({ body }) => body)).toEqual(lines.map((line) => prefix + line));
  expectFromThisHost(events().at(-1));
});
