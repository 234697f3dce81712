import { readdir, readFile } from "node:fs/promises";
import { get, type IncomingMessage } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** Asks of an agent what an open console does: its flow each second, and a sample of the events at its sink. */
export class Watcher {
  /** Whether it was shown an event, without which it measured nothing. */
  hasSeenEvents = false;
  readonly #closing = new AbortController();

  constructor(stateRoot: string) {
    // It ends in an error when it is closed or the agent stops.
    this.#watch(stateRoot).catch(() => {});
  }

  close(): void {
    this.#closing.abort();
  }

  async #watch(stateRoot: string): Promise<void> {
    const { signal } = this.#closing;
    const readContact = async () =>
      readFile(join(stateRoot, (await readdir(stateRoot))[0]!, "admin.json"), "utf8");
    let contact;
    while (!(contact = await readContact().catch(() => ""))) await sleep(10, undefined, { signal });
    const { url, token } = JSON.parse(contact) as { url: string; token: string };
    const ask = (path: string, onAnswer: (answer: IncomingMessage) => void) =>
      get(url + path, { headers: { authorization: `Bearer ${token}` }, signal }, onAnswer).on(
        "error",
        () => {},
      );

    ask("/api/tap?place=sink&name=k&rate=2", (answer) =>
      answer.on("data", () => (this.hasSeenEvents = answer.statusCode === 200)),
    );
    for (; ; await sleep(1000, undefined, { signal })) ask("/api/flow", (answer) => answer.resume());
  }
}
