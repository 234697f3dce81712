import type { ConnectOptions } from "@millrace/sql-connector";
import type { ConnectionConfiguration } from "tedious";

const URL_FORM =
  /^jdbc:(?:jtds:)?sqlserver:\/\/([^\\:/;]*)(?:\\([^:/;]+))?(?::(\d+))?(?:\/([^;]*))?(;.*)?$/is;
const PROPERTY = /;\s*([^=;]+?)\s*=\s*(?:\{((?:[^}]|\}\})*)\}|([^;]*))/g;
const LOGIN_SECONDS = 30;

/** From the URL of Microsoft's JDBC driver or of jTDS. */
export function settingsOf({
  url,
  user,
  password,
  properties: given = {},
}: ConnectOptions): ConnectionConfiguration {
  const [whole, host, instance, port, database, rest = ""] = URL_FORM.exec(url) ?? [];
  if (!whole) throw new Error("the URL must be jdbc:sqlserver://HOST:PORT;databaseName=NAME");
  const properties = new Map(Object.entries(given).map(([key, value]) => [key.toLowerCase(), value]));
  for (const [, key, braced, plain] of rest.matchAll(PROPERTY))
    properties.set(key!.toLowerCase(), braced?.replaceAll("}}", "}") ?? plain!.trim());
  const get = (...keys: string[]) =>
    keys.map((key) => properties.get(key)).find((value) => value !== undefined);

  const domain = get("domain");
  if (
    (get("integratedsecurity") === "true" && !domain) ||
    !/^(SqlPassword|NotSpecified)$/i.test(get("authentication") ?? "SqlPassword")
  )
    throw new Error("only a user and a password can log in, with ;domain=NAME for a Windows account");
  const login = {
    userName: user ?? get("user", "username") ?? "",
    password: password ?? get("password") ?? "",
  };
  const encrypt = get("encrypt")?.toLowerCase() ?? (get("ssl") === "authenticate" ? "true" : undefined);
  const portNumber = port ?? get("portnumber", "port");
  const instanceName = instance ?? get("instancename", "instance");
  return {
    server: host || (get("servername") ?? "localhost"),
    authentication: domain
      ? { type: "ntlm", options: { ...login, domain } }
      : { type: "default", options: login },
    options: {
      ...(instanceName && !portNumber ? { instanceName } : { port: Number(portNumber ?? 1433) }),
      database: get("databasename", "database") ?? database,
      encrypt: encrypt === "strict" ? "strict" : encrypt !== "false",
      // The drivers of Sqoop's time checked no certificate unless they were asked to encrypt.
      trustServerCertificate:
        encrypt === undefined || get("trustservercertificate")?.toLowerCase() === "true",
      serverName: get("hostnameincertificate"),
      readOnlyIntent: get("applicationintent")?.toLowerCase() === "readonly",
      appName: get("applicationname") ?? "millrace",
      connectTimeout: 1000 * (Number(get("logintimeout")) || LOGIN_SECONDS),
      requestTimeout: 0,
      dateFormat: "ymd",
      useUTC: true,
    },
  };
}
