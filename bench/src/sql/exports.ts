// Exports beside each database's own bulk load, and MariaDB's import beside its own client.

import { closeSync, mkdirSync, openSync, readSync, rmSync } from "node:fs";
import { join } from "node:path";
import { timed, type Timing } from "./timed.ts";

interface Server {
  readonly url: string;
  readonly user: string;
  readonly password: string;
  stop(): Promise<void>;
}

interface Postgres extends Server {
  readonly env: Record<string, string>;
  psql(input: string): string;
}

interface Mariadb extends Server {
  readonly clientFlags: string[];
  query(input: string): string;
}

export const EXPORT_CASES = [
  "psql-load",
  "export",
  "mysql",
  "mysql-text",
  "mysql-load",
  "mysql-export",
] as const;
export type ExportCase = (typeof EXPORT_CASES)[number];

const ROOT = join(import.meta.dirname, "../../..");

/** The same rows as PostgreSQL's. */
const mariadbOrders = (rows: number) => `
  CREATE TABLE orders (id BIGINT PRIMARY KEY, customer INT, name VARCHAR(20), note VARCHAR(60), amount DECIMAL(12, 2),
    ratio DOUBLE, paid BOOLEAN, due DATE, created DATETIME(6), reference BIGINT);
  INSERT INTO orders SELECT seq, seq * 7919 % 100003, CONCAT('name-', seq % 9973),
    IF(seq % 10 > 0, CONCAT(MD5(seq), IF(seq % 10 = 1, ', with a comma', ' and a note')), NULL),
    seq * 104729 % 100000000 / 100, seq % 100000 / 7e0, seq % 3 = 0, DATE '2020-01-01' + INTERVAL seq % 2000 DAY,
    TIMESTAMP '2020-01-01 00:00:00' + INTERVAL seq * 1000037 MICROSECOND, IF(seq % 4 > 0, seq * 1000003, NULL)
  FROM seq_1_to_${rows}`;

/** Each load reads the file that its own side wrote, into an empty table with a primary key. Rows are counted after. */
export class Exports {
  readonly #postgres: Postgres;
  readonly #directory: string;
  readonly #rows: number;
  readonly #written = new Set<string>();
  #mariadb: Mariadb | undefined;

  constructor(postgres: Postgres, directory: string, rows: number) {
    this.#postgres = postgres;
    this.#directory = directory;
    this.#rows = rows;
  }

  async run(name: ExportCase): Promise<Timing> {
    const [timing, rows] = name.startsWith("mysql")
      ? await this.#onMariadb(name)
      : await this.#onPostgres(name);
    if (rows !== this.#rows) throw new Error(`${name} wrote ${rows} rows`);
    return timing;
  }

  async stop(): Promise<void> {
    await this.#mariadb?.stop();
  }

  async #onPostgres(name: ExportCase): Promise<[Timing, number]> {
    const server = this.#postgres;
    const copy = (command: string) => timed("psql", ["-X", "-c", `\\copy ${command} csv`], server.env);
    const folder = join(this.#directory, name);
    if (!this.#written.has(folder)) {
      await this.#write(folder, () =>
        name === "export" ? importTo(server, folder) : copy(`orders to '${folder}/part-m-00000'`),
      );
    }
    server.psql(
      "SET client_min_messages = warning; DROP TABLE IF EXISTS loaded; CREATE TABLE loaded (LIKE orders INCLUDING ALL); CHECKPOINT",
    );
    const timing = await (name === "export"
      ? exportFrom(server, folder)
      : copy(`loaded from '${folder}/part-m-00000'`));
    return [timing, Number(server.psql("SELECT count(*) FROM loaded"))];
  }

  async #onMariadb(name: ExportCase): Promise<[Timing, number]> {
    const server = (this.#mariadb ??= await this.#startMariadb());
    const isOurs = name === "mysql-text" || name === "mysql-export";
    const folder = join(this.#directory, isOurs ? "mysql-text" : "mysql");
    const file = join(folder, "part-m-00000");
    const dump = [
      "-c",
      'exec mariadb "$@" > "$0"',
      file,
      ...server.clientFlags,
      "--quick",
      "-e",
      "SELECT * FROM orders",
    ];
    const write = () => this.#write(folder, () => (isOurs ? importTo(server, folder) : timed("sh", dump)));
    if (name === "mysql" || name === "mysql-text") {
      const timing = await write();
      return [timing, isOurs ? Number(/Retrieved (\d+)/.exec(timing.output)?.[1]) : countLines(file)];
    }
    // The client writes NULL as the word, which a load reads as NULL only if fields may be enclosed.
    const load = `LOAD DATA LOCAL INFILE '${file}' INTO TABLE loaded FIELDS OPTIONALLY ENCLOSED BY '"'`;
    if (!this.#written.has(folder)) await write();
    server.query("CREATE OR REPLACE TABLE loaded LIKE orders");
    const timing = await (isOurs
      ? exportFrom(server, folder)
      : timed("mariadb", [...server.clientFlags, "--local-infile", "-e", load]));
    return [timing, Number(server.query("SELECT COUNT(*) FROM loaded"))];
  }

  #write(folder: string, write: () => Promise<Timing>): Promise<Timing> {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder);
    this.#written.add(folder);
    return write();
  }

  async #startMariadb(): Promise<Mariadb> {
    type Service = { startMariadb: (settings: Record<string, string>) => Promise<Mariadb> };
    const { startMariadb } = (await import(join(ROOT, "tests/services/mariadb/service.js"))) as Service;
    this.#mariadb = await startMariadb({ "innodb-buffer-pool-size": "2G", "innodb-log-file-size": "512M" });
    this.#mariadb.query(mariadbOrders(this.#rows));
    return this.#mariadb;
  }
}

function millrace({ url, user, password }: Server, tool: string, ...flags: string[]): Promise<Timing> {
  const login = ["--connect", url, "--username", user, "--password", password];
  return timed(process.execPath, [join(ROOT, "apps/sql/bin/millrace-sql.js"), tool, ...login, ...flags]);
}

function importTo(server: Server, folder: string): Promise<Timing> {
  return millrace(
    server,
    "import",
    "--table",
    "orders",
    "--delete-target-dir",
    "--target-dir",
    `file://${folder}`,
  );
}

function exportFrom(server: Server, folder: string): Promise<Timing> {
  return millrace(server, "export", "--table", "loaded", "--export-dir", `file://${folder}`);
}

function countLines(path: string): number {
  const [file, chunk] = [openSync(path, "r"), Buffer.alloc(1 << 20)];
  let lines = 0;
  for (let size; (size = readSync(file, chunk)) > 0;)
    for (let at = -1; (at = chunk.indexOf(10, at + 1)) >= 0 && at < size;) lines++;
  closeSync(file);
  return lines;
}
