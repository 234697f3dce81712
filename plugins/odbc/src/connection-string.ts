import { schemeOf, type ConnectOptions } from "@millrace/sql-connector";

/** The names under which the vendors' drivers install themselves, and their keywords. */
const VENDORS: Partial<Record<string, { driver: string; host: string; port: string; more?: string[] }>> = {
  db2: { driver: "IBM DB2 ODBC DRIVER", host: "HOSTNAME", port: "50000", more: ["PROTOCOL=TCPIP"] },
  netezza: { driver: "NetezzaSQL", host: "SERVERNAME", port: "5480" },
};

/** From `jdbc:odbc:DSN`, `jdbc:odbc:KEY=VALUE;...`, or a JDBC URL of DB2 or Netezza. */
export function connectionStringOf({ url, user, password, properties = {} }: ConnectOptions): string {
  const rest = url.replace(/^jdbc:[\w-]+:/i, "");
  const vendor = VENDORS[schemeOf(url)];
  const given = {
    ...properties,
    ...(user !== undefined && { UID: user }),
    ...(password !== undefined && { PWD: password }),
  };
  const pairs = Object.entries(given).map(([key, value]) => pair(key, value));
  // Drivers differ on which of a repeated keyword counts.
  const isOverridden = (key: string) =>
    Object.keys(given).some((each) => each.toLowerCase() === key.trim().toLowerCase());
  const kept = (text: string) =>
    (text.match(/[^=;]+=(?:\{(?:[^}]|\}\})*\}|[^;]*)/g) ?? []).filter(
      (each) => !isOverridden(each.split("=")[0]!),
    );
  if (!vendor) return [...kept(/^[^;]*=/.test(rest) ? rest : `DSN=${rest}`), ...pairs].join(";");

  const [, host, port = vendor.port, database, tail = ""] =
    /^\/\/([^:/]+)(?::(\d+))?\/([^:;?]+)[:;?]?(.*)$/s.exec(rest) ?? [];
  if (!host || !database) throw new Error(`the URL must be jdbc:${schemeOf(url)}://HOST:PORT/DATABASE`);
  const keywords = tail
    .replace(/(^|;)user=/i, "$1UID=")
    .replace(/(^|;)password=/i, "$1PWD=")
    .replace(/(^|;)sslConnection=true/i, "$1SECURITY=SSL");
  const driver = /(^|;)driver=/i.test(keywords) ? [] : [`DRIVER={${vendor.driver}}`];
  const server = [
    pair(vendor.host, host),
    `PORT=${port}`,
    pair("DATABASE", database),
    ...(vendor.more ?? []),
  ];
  return [...driver, ...server, ...kept(keywords), ...pairs].join(";");
}

function pair(key: string, value: string): string {
  return `${key}=${/^[\w.@-]*$/.test(value) ? value : `{${value.replaceAll("}", "}}")}}`}`;
}
