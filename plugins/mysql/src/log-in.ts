import { readFileSync } from "node:fs";
import type { Socket } from "node:net";
import { errorCode } from "@millrace/core";
import type { ServerUrl } from "@millrace/sql-connector";
import mysql from "mysql2";

export type Client = mysql.Connection & { readonly stream: Socket };
type Properties = ServerUrl["properties"];

/** The server's limit on prepared statements is shared by all of its sessions. */
const KEPT_STATEMENTS = 32;
const DEFAULT_TIMEOUT_MS = 30_000;

/** Connects to the first of the URL's servers that answers, reading properties as the JDBC drivers do. */
export async function logIn({ hosts, database, user, password, properties }: ServerUrl): Promise<Client> {
  let failure: unknown;
  for (const { host, port = 3306 } of hosts) {
    for (const ssl of tlsChoices(properties)) {
      const client = mysql.createConnection({
        host,
        port,
        database,
        user,
        password,
        ssl,
        socketPath: properties.get("localsocket"),
        charset: "UTF8MB4_GENERAL_CI",
        connectTimeout: Number(properties.get("connecttimeout") ?? DEFAULT_TIMEOUT_MS),
        maxPreparedStatements: KEPT_STATEMENTS,
        rowsAsArray: true,
      }) as Client;
      try {
        await new Promise((resolve, reject) => client.on("connect", resolve).on("error", reject));
        return client;
      } catch (error) {
        client.stream.destroy();
        failure = error;
        if (!/^HANDSHAKE_(NO_SSL_SUPPORT|SSL_ERROR)$/.test(errorCode(error) ?? "")) break;
      }
    }
  }
  throw new Error(`cannot connect to MySQL at ${hosts.map(({ host }) => host).join(", ")}`, {
    cause: failure,
  });
}

/** The settings to try, in order. */
function tlsChoices(properties: Properties): (mysql.SslOptions | undefined)[] {
  if (properties.has("trustcertificatekeystoreurl") || properties.has("clientcertificatekeystoreurl"))
    throw new Error("a Java key store cannot be read; give PEM files as serverSslCert, sslCert and sslKey");
  const file = (key: string) => (properties.has(key) ? readFileSync(properties.get(key)!) : undefined);
  const unverified = { cert: file("sslcert"), key: file("sslkey"), rejectUnauthorized: false };
  const verified = { ...unverified, ca: file("serversslcert"), rejectUnauthorized: true };
  switch (properties.get("sslmode")?.toLowerCase().replace("-", "_") ?? olderMode(properties)) {
    case "disabled":
    case "disable":
      return [undefined];
    case "preferred":
      return [unverified, undefined];
    case "required":
    case "trust":
      return [unverified];
    case "verify_ca":
      return [verified];
    case "verify_identity":
    case "verify_full":
      return [{ ...verified, verifyIdentity: true }];
    default:
      throw new Error("sslMode must be DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY");
  }
}

function olderMode(properties: Properties): string {
  const is = (key: string, value: string) => properties.get(key)?.toLowerCase() === value;
  if (is("usessl", "false")) return "disabled";
  if (is("verifyservercertificate", "true") || properties.has("serversslcert")) return "verify_ca";
  return is("requiressl", "true") || is("usessl", "true") ? "required" : "preferred";
}
