import { STATUS_CODES } from "node:http";
import type { Context } from "@millrace/core";
import { HttpClient, type Answer } from "@millrace/http-client";
import { encodeCellSet } from "./cell-set.ts";
import type { SinkConfig } from "./config.ts";
import type { Counters } from "./counters.ts";
import type { Put } from "./serializer.ts";

/** How the gateway's client, and a region server, refuse a cell. Nothing else that they say is an event's fault. */
const CELL_TOO_LARGE = /KeyValue size too large|with size \d+ exceeds limit of \d+ bytes/;

/** The gateway says nothing after a write. A 200 with a page is from something else, such as a login form. */
const isStored = ({ status, text }: Answer) => status === 200 && text === "";

/** One table, through HBase's REST gateway. */
export class Gateway {
  readonly #config: SinkConfig;
  readonly #client: HttpClient;
  readonly #prefix: Buffer;
  readonly #path: string;

  constructor(config: SinkConfig, context: Context) {
    this.#config = config;
    this.#prefix = Buffer.from(`${config.columnFamily}:`);
    // With its namespace, no table's name is one of the gateway's own paths, such as `namespaces`.
    const names = ["default", ...config.table.split(":")].slice(-2);
    const table = names.map(encodeURIComponent).join(":");
    // The path must name a row, which the keys in the body override.
    this.#path = `${config.endpoint.pathname.replace(/\/+$/, "")}/${table}/row`;
    this.#client = new HttpClient(config, context, {
      // One more is for increments.
      connections: config.connections + 1,
      headers: {
        "Content-Type": "application/x-protobuf",
        // A gateway with hbase.rest.csrf.enabled asks for this.
        "X-XSRF-HEADER": "1",
        ...Object.fromEntries(config["headers.*"]),
      },
    });
  }

  open(): Promise<void> {
    return this.#client.open();
  }

  /** Resolves to whether the rows are stored; false if they are too large. Then, or if it throws, some may be. */
  put(puts: readonly Put[], signal: AbortSignal): Promise<boolean> {
    return this.#post(puts, signal).then((answer) => {
      if (isStored(answer)) return true;
      if (answer.status === 413 || CELL_TOO_LARGE.test(answer.text)) return false;
      throw this.#failure(answer);
    });
  }

  /** Makes one request for each row. */
  async increment({ rows }: Counters, signal: AbortSignal): Promise<void> {
    for (const [key, sums] of rows) {
      const cells = Array.from(sums, ([column, sum]) => [column, String(sum)] as const);
      const answer = await this.#post([{ key, cells }], signal, "check=increment");
      if (!isStored(answer)) throw new Error("could not add to a counter", { cause: this.#failure(answer) });
    }
  }

  close(): void {
    this.#client.close();
  }

  #post(puts: readonly Put[], signal: AbortSignal, parameter?: string): Promise<Answer> {
    const query = [this.#config.endpoint.search.slice(1), parameter].filter(Boolean).join("&");
    return this.#client.post(encodeCellSet(puts, this.#prefix), signal, this.#path + (query && `?${query}`));
  }

  #failure(answer: Answer): Error {
    const answered = `${this.#config.endpoint.host} answered ${answer.status} ${STATUS_CODES[answer.status] ?? ""}`;
    return new Error([answered.trim(), this.#explain(answer)].filter(Boolean).join(": "));
  }

  /** The gateway's own words may quote an event, so only the names of its exceptions are passed on. */
  #explain({ status, text }: Answer): string {
    const { table, columnFamily } = this.#config;
    if (text.includes("TableNotFoundException")) return `there is no table ${table}`;
    if (text.includes("NoSuchColumnFamilyException"))
      return `the table ${table} has no column family ${columnFamily}`;
    if (text.includes("Invalid check value"))
      return "this gateway cannot increment; upgrade it, or set serializer.increment = false";
    if (status === 200) return "that is not how the REST gateway answers, so check endpoint";
    if (status === 401) return "it wants a login; basic authentication and headers work, Kerberos does not";
    return [...new Set(text.match(/\b[A-Z]\w+Exception(?=:)/g))].join(", ");
  }
}
