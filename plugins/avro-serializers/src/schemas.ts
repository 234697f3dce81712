import { createHash } from "node:crypto";
import { describeError, errorCode, type Context } from "@millrace/core";
import { fileError, openFileSystem, parseLocation } from "@millrace/files";
import { collect, parseSchema, type WriterSchema } from "@millrace/formats";

const MOST_SCHEMA_BYTES = 4 * 1024 * 1024;
const MOST_KNOWN = 256;
/** A schema may be replaced at its URL. */
const FRESH_MS = 60_000;
const HTTP_TIMEOUT_MS = 10_000;
const STRING_OR_COMMENT = /"[^"\\]*(?:\\.[^"\\]*)*"?|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;

export interface Schema extends WriterSchema {
  readonly text: string;
  /** Tells it from every other text. */
  readonly digest: string;
}

/** A schema, or why the events that name it cannot be written. */
export type Found = Schema | string;

/** Finds the schemas that events name, and remembers the latest. */
export class Schemas {
  readonly #context: Context;
  readonly #configured: string | undefined;
  readonly #allowed: readonly string[];
  readonly #known = new Map<string, { readonly found: Found; readonly until: number }>();

  constructor(context: Context, configured: string | undefined, allowed: readonly string[]) {
    this.#context = context;
    this.#configured = configured;
    this.#allowed = allowed;
  }

  /** Throws if the fault may pass, or is the config's. */
  async find(url: string | undefined, literal: string | undefined): Promise<Found> {
    if (url !== undefined && this.#allows(url)) return this.#remembered(`url ${url}`, () => this.#load(url));
    if (literal !== undefined) return this.#remembered(`literal ${literal}`, () => parse(literal));
    if (url !== undefined)
      return `the Avro schema at ${shown(url)} is not under the serializer's allowedSchemaURLs`;
    if (this.#configured !== undefined) return this.find(this.#configured, undefined);
    return "the event has no flume.avro.schema.url or flume.avro.schema.literal header, and the serializer no schemaURL";
  }

  #allows(url: string): boolean {
    if (url === this.#configured || this.#allowed.includes(url)) return true;
    return this.#allowed.some((place) => {
      const folder = place.endsWith("/") ? place : `${place}/`;
      // No spelling of a parent folder, another host or a query can be made of these.
      const isPlain = (rest: string) => /^(\/[\p{L}\p{N}_.+=@-]+)+$/u.test(rest) && !rest.includes("..");
      return url.startsWith(folder) && isPlain(url.slice(folder.length - 1));
    });
  }

  async #remembered(key: string, find: () => Promise<Found>): Promise<Found> {
    const known = this.#known.get(key);
    if (known && performance.now() < known.until) return known.found;
    const found = await find();
    if (this.#known.size >= MOST_KNOWN) this.#known.clear();
    if (typeof found !== "string") this.#known.set(key, { found, until: performance.now() + FRESH_MS });
    return found;
  }

  async #load(url: string): Promise<Found> {
    const isConfigured = url === this.#configured || this.#allowed.includes(url);
    let found: Found;
    try {
      found = await parse(new TextDecoder().decode(await this.#read(url)));
    } catch (cause) {
      const isNoSchema = ["ENOENT", "EISDIR", "ENOTDIR", "ENAMETOOLONG"].includes(errorCode(cause) ?? "");
      if (isConfigured || !isNoSchema)
        throw new Error(`could not read the Avro schema at ${shown(url)}`, { cause });
      return `there is no Avro schema at ${shown(url)}`;
    }
    if (isConfigured && typeof found === "string") throw new Error(`${shown(url)}: ${found}`);
    return found;
  }

  async #read(url: string): Promise<Buffer> {
    if (/^https?:/i.test(url)) {
      // A redirect could lead anywhere.
      const response = await fetch(url, { redirect: "error", signal: AbortSignal.timeout(HTTP_TIMEOUT_MS) });
      if (response.ok) return collect(response.body ?? [], MOST_SCHEMA_BYTES);
      await response.body?.cancel();
      throw response.status === 404
        ? fileError("ENOENT", "it")
        : new Error(`the server answered ${response.status}`);
    }
    const location = parseLocation(url);
    const files = await openFileSystem(this.#context, location);
    try {
      if ((await files.status(location.path))?.isDirectory) throw fileError("ENOENT", "a file of that name");
      // A longer file is no schema, and what is read of it will not parse.
      return await collect(files.read(location.path, { end: MOST_SCHEMA_BYTES }), MOST_SCHEMA_BYTES);
    } finally {
      await files.close();
    }
  }
}

async function parse(written: string): Promise<Found> {
  try {
    // Java's parser takes comments, such as a licence. Other readers of the file's header do not.
    const text = written.replace(STRING_OR_COMMENT, (found) => (found.startsWith('"') ? found : " "));
    return { ...(await parseSchema(text)), text, digest: createHash("sha256").update(text).digest("hex") };
  } catch (error) {
    return describeError(error).slice(0, 300);
  }
}

/** Without a password or a query, which may be secret. */
function shown(url: string): string {
  return JSON.stringify(
    url
      .replace(/\/\/[^/]*@/, "//")
      .replace(/\?.*/s, "")
      .slice(0, 200),
  );
}
