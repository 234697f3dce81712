import type { Codec } from "@millrace/core";

/** Such as `(type) => context.resolve("codec", type)`. */
export type FindCodec = (type: string) => Promise<Codec>;

/** A type may also be the path of a plugin to load, which a file's contents must never choose. */
export async function codecNamedInFile(name: string, findCodec: FindCodec): Promise<Codec> {
  const shown = JSON.stringify(name.slice(0, 80));
  if (!/^\w+(\.\w+)*$/.test(name)) throw new Error(`its codec is ${shown}, which is no codec's name`);
  return findCodec(name).catch((cause: unknown) => {
    throw new Error(`its codec is ${shown}`, { cause });
  });
}
