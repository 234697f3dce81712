import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { ConnectionOptions } from "node:tls";
import { errorCode } from "@millrace/core";
import { parseServerUrl, type ConnectOptions } from "@millrace/sql-connector";
import pg from "pg";

type Properties = ReadonlyMap<string, string>;

const INVALID_AUTHORIZATION = "28000";

/** Connects to the first of the URL's servers that answers, reading properties as PostgreSQL's JDBC driver does. */
export async function logIn(options: ConnectOptions): Promise<pg.Client> {
  const { hosts, database, user, password, properties } = parseServerUrl(options);
  const schema = properties.get("currentschema")?.replace(/[\\ ]/g, "\\$&");
  let failure: unknown;
  for (const { host, port = 5432 } of hosts) {
    for (const ssl of tlsChoices(properties)) {
      const client = new pg.Client({
        host,
        port,
        database,
        user,
        password,
        ssl,
        keepAlive: true,
        application_name: properties.get("applicationname") ?? "millrace",
        connectionTimeoutMillis: 1000 * Number(properties.get("connecttimeout") ?? 30),
        options: [properties.get("options"), schema && `-c search_path=${schema}`].filter(Boolean).join(" "),
      });
      try {
        await client.connect();
        return client;
      } catch (error) {
        client.connection.stream.destroy();
        failure = error;
        const mayBeTls = errorCode(error) === INVALID_AUTHORIZATION || /\bSSL\b/.test(String(error));
        if (!mayBeTls) break;
      }
    }
  }
  throw new Error(`cannot connect to PostgreSQL at ${hosts.map(({ host }) => host).join(", ")}`, {
    cause: failure,
  });
}

/** The settings to try, in order. */
function tlsChoices(properties: Properties): (ConnectionOptions | false)[] {
  const wantsTls = ["", "true"].includes(properties.get("ssl")?.toLowerCase() ?? "false");
  const trustsAll = properties.get("sslfactory")?.endsWith("NonValidatingFactory");
  const mode = properties.get("sslmode") ?? (wantsTls ? (trustsAll ? "require" : "verify-full") : "prefer");
  const file = (key: string) => (properties.has(key) ? readFileSync(properties.get(key)!) : undefined);
  const identity = { cert: file("sslcert"), key: file("sslkey"), passphrase: properties.get("sslpassword") };
  const unverified = { ...identity, rejectUnauthorized: false };
  const verified = () => ({ ...identity, rejectUnauthorized: true, ca: file("sslrootcert") ?? usersRoots() });
  switch (mode) {
    case "disable":
      return [false];
    case "allow":
      return [false, unverified];
    case "prefer":
      return [unverified, false];
    case "require":
      return [unverified];
    case "verify-ca":
      return [{ ...verified(), checkServerIdentity: () => undefined }];
    case "verify-full":
      return [verified()];
    default:
      throw new Error("sslmode must be disable, allow, prefer, require, verify-ca or verify-full");
  }
}

function usersRoots(): Buffer | undefined {
  const path = join(homedir(), ".postgresql/root.crt");
  return existsSync(path) ? readFileSync(path) : undefined;
}
