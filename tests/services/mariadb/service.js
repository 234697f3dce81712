// MariaDB, from Debian's packages, with its data in a temporary folder.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { freePort } from "@millrace/testkit";

const SERVER = "/usr/sbin/mariadbd";
const LOGIN = { user: "millrace", password: "mill-race-secret" };
const SET_UP = `CREATE DATABASE shop CHARACTER SET utf8mb4;
CREATE USER ${LOGIN.user}@'127.0.0.1' IDENTIFIED BY '${LOGIN.password}';
GRANT ALL ON *.* TO ${LOGIN.user}@'127.0.0.1' WITH GRANT OPTION;
`;

/** Makes an empty data folder, and returns the command that serves it. */
function install(port, settings) {
  if (!existsSync(SERVER)) throw new Error("MariaDB is missing: install Debian's mariadb-server-core");
  const folder = mkdtempSync(join(tmpdir(), "millrace-mariadb-"));
  const common = [
    "--no-defaults",
    `--datadir=${folder}/data`,
    `--user=${userInfo().username}`,
    "--skip-name-resolve",
  ];
  execFileSync("mariadb-install-db", [...common, "--skip-test-db", "--innodb-log-file-size=8M"], {
    stdio: "pipe",
  });
  writeFileSync(join(folder, "set-up.sql"), SET_UP);
  const all = {
    "bind-address": "127.0.0.1",
    port,
    socket: join(folder, "socket"),
    "init-file": join(folder, "set-up.sql"),
    "innodb-log-file-size": "8M",
    ...settings,
  };
  const flags = Object.entries(all).map(([key, value]) => `--${key}=${value}`);
  return { folder, command: [SERVER, [...common, ...flags]] };
}

/** Starts a server with these options. `query` runs SQL in the database `shop` and returns what the client prints. */
export async function startMariadb(settings = {}) {
  const port = await freePort();
  const { folder, command } = install(port, settings);
  const server = spawn(...command, { stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(server, "exit");
  await new Promise((resolve, reject) => {
    let log = "";
    server.stderr.on("data", (chunk) => {
      log = (log + chunk).slice(-4000);
      if (log.includes("ready for connections")) resolve();
    });
    exited.then(() => reject(new Error(`MariaDB did not start:\n${log}`)), reject);
  });
  const clientFlags = [
    ..."--no-defaults --default-character-set=utf8mb4 -h 127.0.0.1 -D shop --batch -N".split(" "),
    `--port=${port}`,
    `--user=${LOGIN.user}`,
    `--password=${LOGIN.password}`,
  ];
  return {
    ...LOGIN,
    port,
    url: `jdbc:mysql://127.0.0.1:${port}/shop`,
    /** What the `mariadb` client needs in order to connect. */
    clientFlags,
    query: (input) =>
      execFileSync("mariadb", clientFlags, { input, encoding: "utf8", maxBuffer: Infinity }).trimEnd(),
    async stop() {
      server.kill("SIGKILL");
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

export async function playground() {
  const port = await freePort();
  const { folder, command } = install(port, {});
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  console.error(
    `--connect jdbc:mysql://127.0.0.1:${port}/shop --username ${LOGIN.user} --password ${LOGIN.password}`,
  );
  return command;
}
