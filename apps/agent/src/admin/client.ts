import { once } from "node:events";
import { readdir } from "node:fs/promises";
import { get, type IncomingMessage } from "node:http";
import { join } from "node:path";
import { json, text } from "node:stream/consumers";
import { unlessMissing, type FlowView } from "@millrace/core";
import { findAgentState, type StateFlags } from "../find-agent.ts";
import type { SplitArguments } from "../java-arguments.ts";
import { stateRootOf } from "../state-directory.ts";
import { readContact, type Contact } from "./contact.ts";

const ANSWER_MS = 10_000;
const HOW_TO_ENABLE = "start the agent with --admin 127.0.0.1:0, and run this as the same user";

/** A local command's way to a running agent. It follows the agent across restarts. */
export class AdminClient {
  readonly #stateDirectory: string;

  private constructor(stateDirectory: string) {
    this.#stateDirectory = stateDirectory;
  }

  /** The agent of a config, or with none given, the only one that answers. */
  static async find(flags: StateFlags, java: SplitArguments): Promise<AdminClient> {
    if (flags.confFile ?? flags.confUri) return new AdminClient(await findAgentState(flags, java));
    const root = stateRootOf(flags.stateDir);
    const clients = ((await unlessMissing(readdir(root))) ?? []).map(
      (name) => new AdminClient(join(root, name)),
    );
    const flows = await Promise.all(clients.map((client) => client.flow().catch(() => undefined)));
    const running = clients.filter(
      (_, at) => flows[at] && (flags.name ?? flows[at].agent) === flows[at].agent,
    );
    if (running.length > 1)
      throw new Error(`${running.length} agents are running; choose one with -f and -n`);
    if (!running[0])
      throw new Error(`no agent with its state in ${root} has an admin listener; ${HOW_TO_ENABLE}`);
    return running[0];
  }

  async flow(): Promise<FlowView> {
    return (await json(await this.open("/api/flow"))) as FlowView;
  }

  /** The token follows a `#`, which a browser sends to no one. */
  async consoleLink(): Promise<string> {
    await this.flow();
    const { url, token } = await this.#contact();
    return `${url}/#${token}`;
  }

  async open(path: string): Promise<IncomingMessage> {
    const { url, token } = await this.#contact();
    const request = get(url + path, { headers: { authorization: `Bearer ${token}` } });
    const [response] = (await once(request, "response", { signal: AbortSignal.timeout(ANSWER_MS) }).catch(
      (cause: unknown) => {
        request.on("error", () => {}).destroy();
        throw new Error(`the agent does not answer at ${url}`, { cause });
      },
    )) as [IncomingMessage];
    if (response.statusCode !== 200) throw new Error((await text(response)).trim());
    return response;
  }

  async #contact(): Promise<Contact> {
    const contact = await readContact(this.#stateDirectory);
    if (!contact) throw new Error(`the agent is stopped or has no admin listener; ${HOW_TO_ENABLE}`);
    return contact;
  }
}
