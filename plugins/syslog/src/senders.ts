import { lookupService } from "node:dns/promises";
import { Column, sleep, type HeaderValues } from "@millrace/core";

const LOOKUP_MS = 2000;
const REMEMBER_MS = 5 * 60_000;
const MOST_REMEMBERED = 65_536;

export interface SenderConfig {
  readonly clientIPHeader?: string | undefined;
  readonly clientHostnameHeader?: string | undefined;
}

export interface Sender {
  /** Its address as text: the host of a message that names none. */
  readonly address: Buffer;
  /** What each of its events gets. All senders of a source have the same names. */
  readonly headers: Map<string, string>;
  /** Resolves once `headers` has its host name, which until then is its address. */
  readonly named: Promise<void> | undefined;
}

/** Adjoining rows of a batch that one sender sent. They start where the run before ends. */
export interface Run {
  readonly sender: Sender;
  readonly end: number;
}

/** Describes a source's senders, and remembers them for a while. */
export class Senders {
  readonly #config: SenderConfig;
  readonly #fixed: readonly [string, string][];
  readonly #known = new Map<string, Sender>();
  #forgetAt = 0;

  /** Every sender gets the `fixed` headers. */
  constructor(config: SenderConfig, fixed: readonly [string, string][] = []) {
    this.#config = config;
    this.#fixed = fixed;
  }

  at(socketAddress: string): Sender {
    const now = performance.now();
    if (now > this.#forgetAt || this.#known.size === MOST_REMEMBERED) {
      this.#known.clear();
      this.#forgetAt = now + REMEMBER_MS;
    }
    let sender = this.#known.get(socketAddress);
    // A socket that serves both families shows an IPv4 address in IPv6's form.
    if (!sender)
      this.#known.set(
        socketAddress,
        (sender = this.#describe(socketAddress.replace(/^::ffff:(?=.*\.)/, ""))),
      );
    return sender;
  }

  #describe(address: string): Sender {
    const { clientIPHeader, clientHostnameHeader } = this.#config;
    const headers = new Map(this.#fixed);
    let named: Promise<void> | undefined;
    if (clientIPHeader) headers.set(clientIPHeader, address);
    if (clientHostnameHeader) {
      headers.set(clientHostnameHeader, address);
      named = nameOf(address).then((name) => void headers.set(clientHostnameHeader, name));
    }
    return { address: Buffer.from(address), headers, named };
  }
}

/** An address that has no name, or none in time, stands for itself. */
async function nameOf(address: string): Promise<string> {
  const answered = new AbortController();
  try {
    const answer = await Promise.race([lookupService(address, 0), sleep(LOOKUP_MS, answered.signal)]);
    return answer?.hostname ?? address;
  } catch {
    return address;
  } finally {
    answered.abort();
  }
}

/** The headers that the rows of a batch get from their senders. */
export function senderHeaders(runs: readonly Run[]): [string, HeaderValues][] {
  return Array.from(runs[0]!.sender.headers, ([name, first]) => {
    const values = runs.map(({ sender }) => sender.headers.get(name));
    if (values.every((value) => value === first)) return [name, first];
    const rows = new Uint32Array(runs.at(-1)!.end);
    runs.forEach(({ end }, index) => rows.fill(index, runs[index - 1]?.end, end));
    return [name, Column.from(values).select(rows)];
  });
}
