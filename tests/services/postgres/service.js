// PostgreSQL, from Debian's packages, with its data in a temporary folder.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { freePort } from "@millrace/testkit";

const VERSIONS = "/usr/lib/postgresql";
const LOGIN = { user: "millrace", password: "mill-race-secret" };

function program(name) {
  if (!existsSync(VERSIONS)) throw new Error("PostgreSQL is missing: install Debian's postgresql");
  return join(VERSIONS, String(Math.max(...readdirSync(VERSIONS).map(Number))), "bin", name);
}

/** Makes an empty cluster, and returns the command that serves it. PostgreSQL refuses to run as root. */
function createCluster(port, settings, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "millrace-postgres-"));
  const id = (flag) => Number(execFileSync("id", [flag, "nobody"]));
  const owner = process.getuid() === 0 ? [id("-u"), id("-g")] : undefined;
  if (owner) chownSync(folder, ...owner);
  const asOwner = (name, ...args) =>
    owner
      ? ["setpriv", [`--reuid=${owner[0]}`, `--regid=${owner[1]}`, "--clear-groups", program(name), ...args]]
      : [program(name), args];
  const [data, passwordFile] = [join(folder, "data"), join(folder, "password")];
  writeFileSync(passwordFile, LOGIN.password);
  const login = ["-U", LOGIN.user, "-A", "scram-sha-256", `--pwfile=${passwordFile}`];
  execFileSync(...asOwner("initdb", "-D", data, "-E", "UTF8", "--locale=C.UTF-8", "--no-sync", ...login), {
    cwd: folder,
  });
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(join(data, name), content, { mode: 0o600 });
    if (owner) chownSync(join(data, name), ...owner);
  }
  const all = { listen_addresses: "127.0.0.1", port, unix_socket_directories: "", ...settings };
  const flags = Object.entries(all).flatMap(([key, value]) => ["-c", `${key}=${value}`]);
  return { folder, command: asOwner("postgres", "-D", data, ...flags) };
}

/** Starts a server with these `postgresql.conf` settings and data files. `psql` runs SQL and returns what it prints. */
export async function startPostgres(settings = {}, files = {}) {
  const port = await freePort();
  const { folder, command } = createCluster(port, settings, files);
  const server = spawn(...command, { cwd: folder, stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(server, "exit");
  await new Promise((resolve, reject) => {
    let log = "";
    server.stderr.on("data", (chunk) => {
      log = (log + chunk).slice(-4000);
      if (/ready to accept (read-only )?connections/.test(log)) resolve();
    });
    exited.then(() => reject(new Error(`PostgreSQL did not start:\n${log}`)), reject);
  });
  const env = {
    PGHOST: "127.0.0.1",
    PGPORT: String(port),
    PGDATABASE: "postgres",
    PGUSER: LOGIN.user,
    PGPASSWORD: LOGIN.password,
  };
  return {
    ...LOGIN,
    port,
    pid: server.pid,
    url: `jdbc:postgresql://127.0.0.1:${port}/postgres`,
    /** What PostgreSQL's own programs need in order to connect. */
    env,
    psql: (input) =>
      execFileSync(program("psql"), ["-XqAt", "-v", "ON_ERROR_STOP=1"], {
        input,
        env: { ...process.env, ...env, PGOPTIONS: "-c client_min_messages=warning" },
        encoding: "utf8",
        maxBuffer: Infinity,
      }).trimEnd(),
    async stop() {
      server.kill("SIGQUIT");
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

export async function playground() {
  const port = await freePort();
  const { folder, command } = createCluster(port, {});
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  console.error(
    `--connect jdbc:postgresql://127.0.0.1:${port}/postgres --username ${LOGIN.user} --password ${LOGIN.password}`,
  );
  return command;
}
