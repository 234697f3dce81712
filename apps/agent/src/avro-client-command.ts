import { createReadStream, existsSync } from "node:fs";
import { readdir, readFile, rename, stat } from "node:fs/promises";
import { isIPv6 } from "node:net";
import { join } from "node:path";
import type * as ClientLibrary from "@millrace/client";
import { Batch, unwatched } from "@millrace/core";
import type * as LinesLibrary from "@millrace/lines";
import { Properties } from "properties-file/parser";
import { importOptional } from "./plugin-folders.ts";

const MIB = 1024 * 1024;
/** A longer line is sent in pieces. */
const MAX_LINE_BYTES = 8 * MIB;
const COMPLETED = ".COMPLETED";

export interface AvroClientFlags {
  readonly host?: string;
  readonly port?: string;
  readonly rpcProps?: string;
  readonly filename?: string;
  readonly dirname?: string;
  readonly headerFile?: string;
}

type Send = (input: AsyncIterable<Buffer>) => Promise<void>;

/** Sends each line of a file, of a directory's files or of standard input as an event. */
export async function runAvroClient(flags: AvroClientFlags): Promise<void> {
  const [library, { RecordStream }] = (await importOptional("avro-client", [
    "@millrace/client",
    "@millrace/lines",
  ])) as [typeof ClientLibrary, typeof LinesLibrary];
  const { filename, dirname, headerFile } = flags;
  const headers = headerFile === undefined ? undefined : await readProperties(headerFile);
  const client = new library.Client(await optionsOf(flags, library));
  // Flume reads a directory as spooldir does, which keeps carriage returns.
  const format = { maxLineBytes: MAX_LINE_BYTES, keepCarriageReturn: dirname !== undefined };

  const send: Send = async (input) => {
    const read: Batch[] = [];
    const lines = new RecordStream(format, (batch) => read.push(batch));
    // One block is read while the one before is sent, and none is sent after a failure.
    let sending: Promise<void> | undefined;
    async function sendRead(): Promise<void> {
      for (const { bodies, headers: marks } of read.splice(0)) {
        await sending;
        sending = unwatched(client.appendBatch(new Batch(bodies, new Map([...(headers ?? []), ...marks]))));
      }
    }
    for await (const chunk of input) {
      lines.push(chunk);
      await sendRead();
    }
    lines.end("line");
    await sendRead();
    await sending;
  };

  try {
    if (dirname !== undefined) await sendDirectory(dirname, send);
    else await send(filename === undefined ? process.stdin : open(filename));
  } finally {
    await client.close();
  }
}

async function optionsOf(
  { rpcProps, host, port }: AvroClientFlags,
  { optionsFromProperties }: typeof ClientLibrary,
): Promise<ClientLibrary.ClientOptions> {
  if (rpcProps !== undefined)
    return optionsFromProperties(Object.fromEntries(await readProperties(rpcProps)));
  if (host === undefined || port === undefined) throw new Error("give both --host and --port, or --rpcProps");
  return { hosts: [`${isIPv6(host) ? `[${host}]` : host}:${port}`] };
}

/** Oldest first. Each file is renamed once all of it has been taken. */
async function sendDirectory(directory: string, send: Send): Promise<void> {
  const names = (await readdir(directory)).filter(
    (name) => !name.startsWith(".") && !name.endsWith(COMPLETED),
  );
  const paths = names.sort().map((name) => join(directory, name));
  const entries = await Promise.all(paths.map(async (path) => ({ path, stats: await stat(path) })));
  for (const { path, stats } of entries.sort((a, b) => a.stats.mtimeMs - b.stats.mtimeMs)) {
    if (!stats.isFile()) continue;
    if (existsSync(path + COMPLETED))
      throw new Error(`${path} was not sent, since ${path}${COMPLETED} exists; give it another name`);
    await send(open(path));
    await rename(path, path + COMPLETED);
  }
}

function open(path: string): AsyncIterable<Buffer> {
  return createReadStream(path, { highWaterMark: MIB });
}

async function readProperties(path: string): Promise<Map<string, string>> {
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(await readFile(path));
    return new Map(new Properties(text).getProperties().map(({ key, value }) => [key, value]));
  } catch (cause) {
    throw new Error(`cannot read ${path} as properties in UTF-8`, { cause });
  }
}
