const FLUME_PORT = "41414";
const FLUME_HTTP_TYPES = ["http", "org.apache.flume.instrumentation.http.httpmetricsserver"];

export interface AdminAddress {
  /** Without it, every address. */
  readonly host: string | undefined;
  readonly port: number;
}

/** Reads `HOST:PORT`, `[IPV6]:PORT`, `:PORT` for every address, or `PORT` for loopback. */
export function parseAddress(text: string): AdminAddress {
  const [, bracketed, plain, port] = /^(?:(?:\[([^\]]+)\]|([^:[\]]*)):)?(\d{1,5})$/.exec(text) ?? [];
  if (port === undefined || Number(port) > 65_535)
    throw new Error(`the admin address must be such as 127.0.0.1:41414, not ${JSON.stringify(text)}`);
  return { host: bracketed ?? (plain === undefined ? "127.0.0.1" : plain || undefined), port: Number(port) };
}

/** Where `--admin`, or else Flume's monitoring properties, ask for the admin listener. */
export function chooseAddress(
  admin: string | undefined,
  system: ReadonlyMap<string, string>,
  warn: (message: string) => void,
): AdminAddress | undefined {
  const type = system.get("flume.monitoring.type");
  const isHttp = type !== undefined && FLUME_HTTP_TYPES.includes(type.toLowerCase());
  if (type !== undefined && !isHttp)
    warn(
      `ignoring -Dflume.monitoring.type=${type}: Millrace reports to no monitor. With --admin HOST:PORT it serves /metrics and /metrics/prometheus for one to collect`,
    );
  if (admin !== undefined) return parseAddress(admin);
  return isHttp ? parseAddress(`:${system.get("flume.monitoring.port") ?? FLUME_PORT}`) : undefined;
}
