import { describeError, sleep, type ConfigProvider, type Logger } from "@millrace/core";
import type { ProviderConfig } from "./config.ts";
import { Ensemble } from "./ensemble.ts";
import type { Session } from "./session.ts";

/** A server drops a connection that sends it more than 1 MiB at once, the path included. */
const LARGEST_BYTES = 1_000_000;
/** A server that has gone silent is found out by asking it this often. */
const HEARTBEAT_MS = 5000;
const RECONNECT_MS = 1000;

export class ZooKeeperProvider implements ConfigProvider {
  readonly #ensemble: Ensemble;
  readonly #basePath: string;
  readonly #log: Logger;
  readonly #closing = new AbortController();

  constructor(config: ProviderConfig, log: Logger) {
    this.#ensemble = new Ensemble(config);
    this.#basePath = config.basePath;
    this.#log = log;
  }

  placeOf(agent: string): string {
    return `zookeeper:${this.#nodeOf(agent)}`;
  }

  async read(agent: string): Promise<Buffer | undefined> {
    return (await this.#ensemble.session()).read(this.#nodeOf(agent));
  }

  async write(agent: string, content: Uint8Array): Promise<void> {
    if (content.length > LARGEST_BYTES)
      throw new Error(`it has ${content.length} bytes, and a ZooKeeper node holds at most ${LARGEST_BYTES}`);
    await (await this.#ensemble.session()).write(this.#nodeOf(agent), Buffer.from(content));
  }

  watch(agent: string, onChange: () => void): void {
    void this.#watch(this.#nodeOf(agent), onChange);
  }

  close(): Promise<void> {
    this.#closing.abort();
    return this.#ensemble.close();
  }

  #nodeOf(agent: string): string {
    return this.#ensemble.locate(`${this.#basePath}/${agent}`);
  }

  async #watch(node: string, onChange: () => void): Promise<void> {
    const { signal } = this.#closing;
    let isDown = false;
    while (!signal.aborted) {
      try {
        for await (const _ of changesOf(await this.#ensemble.session(), node)) {
          if (isDown) this.#log.info(`watching ${node} in ZooKeeper again`);
          isDown = false;
          onChange();
        }
      } catch (error) {
        if (!isDown && !signal.aborted)
          this.#log.warn(`not watching ${node} for now: ${describeError(error)}`);
        isDown = true;
      }
      // A fleet does not come back all at once.
      await sleep(RECONNECT_MS * (0.5 + Math.random()), signal);
    }
  }
}

/** Yields once the watch is set, and whenever the node has changed. Throws when the session ends. */
async function* changesOf(session: Session, node: string): AsyncGenerator<void> {
  let waiting = new AbortController();
  const wake = () => waiting.abort();
  session.ended.addEventListener("abort", wake);
  for (let seen; ; waiting = new AbortController()) {
    const version = await session.watch(node, wake);
    if (version !== seen) yield;
    seen = version;
    await sleep(HEARTBEAT_MS, waiting.signal);
  }
}
