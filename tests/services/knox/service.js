// An Apache Knox gateway in front of WebHDFS, from its published jars.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { get } from "node:https";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { freePort } from "../../../packages/testkit/dist/index.js";
import { fetchJars, withJars } from "../fetch.js";
import { siteXml } from "../hadoop/service.js";

const KNOX_HOME = fetchJars(join(import.meta.dirname, "pom.xml"));
const SERVICES = "org.apache.knox.gateway.services";
const STORES = join(import.meta.dirname, "../../../packages/tls/fixtures");
export const CERTIFICATE = join(STORES, "certificate.pem");
const run = promisify(execFile);

const topology = (nameNode, { user, password }) => `<topology>
  <gateway>
    <provider>
      <role>authentication</role><name>ShiroProvider</name><enabled>true</enabled>
      <param><name>users.${user}</name><value>${password}</value></param>
      <param><name>urls./**</name><value>authcBasic</value></param>
    </provider>
    <provider><role>identity-assertion</role><name>Default</name><enabled>true</enabled></provider>
  </gateway>
  <service><role>WEBHDFS</role><url>${nameNode}/webhdfs</url></service>
</topology>
`;

/** Serves the NameNode with this web address to one user, over TLS with `CERTIFICATE`. Call `stop` afterwards. */
export async function startKnox(nameNode, login) {
  const home = mkdtempSync(join(tmpdir(), "millrace-knox-"));
  const port = await freePort();
  for (const folder of [
    "conf/topologies",
    "conf/descriptors",
    "conf/shared-providers",
    "conf/META-INF/services",
    "data/applications",
  ])
    mkdirSync(join(home, folder), { recursive: true });
  const site = {
    "gateway.host": "127.0.0.1",
    "gateway.port": port,
    "gateway.path": "gateway",
    "gateway.tls.keystore.path": join(STORES, "store.jks"),
    "gateway.tls.key.alias": "server",
    "gateway.signing.key.alias": "server",
  };
  writeFileSync(join(home, "conf/gateway-site.xml"), siteXml(site));
  writeFileSync(join(home, "conf/topologies/default.xml"), topology(nameNode, login));
  // Only the release archive, which is not a jar, says which services to load.
  writeFileSync(
    join(home, `conf/META-INF/services/${SERVICES}.GatewayServices`),
    `${SERVICES}.DefaultGatewayServices`,
  );
  const definitions = readdirSync(join(KNOX_HOME, "lib")).find((name) =>
    name.startsWith("gateway-service-definitions"),
  );
  await run("jar", ["xf", join(KNOX_HOME, "lib", definitions), "services/webhdfs"], {
    cwd: join(home, "data"),
  });

  const options = [
    "-cp",
    [join(home, "conf"), join(KNOX_HOME, "lib", "*")].join(delimiter),
    `-DGATEWAY_HOME=${home}`,
    "-Dnet.sf.ehcache.skipUpdateCheck=true",
    "-Dcom.sun.xml.bind.v2.bytecode.ClassTailor.noOptimize=true",
  ];
  const knox = (name, ...args) => withJars(KNOX_HOME, ...options, `org.apache.knox.gateway.${name}`, ...args);
  // The master secret also opens the key store.
  await run("java", knox("util.KnoxCLI", "create-master", "--master", "store-secret"), { cwd: home });
  const server = spawn("java", knox("GatewayServer"), { cwd: home });
  const exited = once(server, "close");
  const gateway = {
    url: `https://127.0.0.1:${port}/gateway/default`,
    log: "",
    async stop() {
      server.kill("SIGKILL");
      await exited;
      rmSync(home, { recursive: true, force: true });
    },
  };
  for (const stream of [server.stdout, server.stderr]) stream.on("data", (chunk) => (gateway.log += chunk));
  for (let tries = 0; tries < 1500 && server.exitCode === null; tries++) {
    const asked = get(`${gateway.url}/webhdfs/v1/`, { ca: readFileSync(CERTIFICATE) });
    const [answer] = await once(asked, "response").catch(() => []);
    if (answer?.resume().statusCode === 401) return gateway;
    await sleep(100);
  }
  await gateway.stop();
  throw new Error(`Knox did not start:\n${gateway.log.slice(-4000)}`);
}

export const playground = () => [process.execPath, [join(import.meta.dirname, "playground.js")]];
