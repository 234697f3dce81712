import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { isIP } from "node:net";
import { hostname } from "node:os";

/** Who may read what from the admin listener. */
export class Access {
  /** New for each run of the agent. */
  readonly token = randomBytes(24).toString("base64url");
  readonly #ownNames: readonly (string | undefined)[];

  constructor(listeningHost: string | undefined) {
    this.#ownNames = ["localhost", hostname(), listeningHost].map((name) => name?.toLowerCase());
  }

  hasToken({ headers }: IncomingMessage): boolean {
    return timingSafeEqual(digestOf(headers.authorization ?? ""), digestOf(`Bearer ${this.token}`));
  }

  /**
   * Whether a web page of someone else's may have sent this. Its owner can point the page's own host name at us, and the
   * browser then lets it read the answer. Monitors use any name for us, but unlike browsers ask for no language.
   */
  mayBeForeignPage({ headers }: IncomingMessage): boolean {
    if (headers["accept-language"] === undefined) return false;
    const name = (headers.host ?? "").toLowerCase().replace(/:\d+$/, "");
    return !isIP(name.replace(/^\[(.*)\]$/, "$1")) && !this.#ownNames.includes(name);
  }
}

function digestOf(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}
