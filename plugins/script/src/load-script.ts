import { realpath, stat } from "node:fs/promises";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { types } from "node:util";

export interface ScriptEvent {
  /** A number or boolean becomes text. A header that is null or undefined is left out. */
  headers: Record<string, string | number | bigint | boolean | null | undefined>;
  body: string | Uint8Array;
}

/** Nothing, or `true`, passes the event on with any changes made to it. `null` and `false` drop it. */
export type ScriptResult =
  | Partial<ScriptEvent>
  | readonly Partial<ScriptEvent>[]
  | boolean
  | null
  | undefined;

export type Script = (event: ScriptEvent, params: Readonly<Record<string, string>>) => ScriptResult;

/** Imports the file as it is now, even if an earlier version of it was imported. */
export async function loadScript(path: string): Promise<Script> {
  let exported: unknown;
  try {
    const file = await realpath(path);
    const { mtimeMs, size } = await stat(file);
    // Node keeps a CommonJS file by its path, and an ES module by its URL.
    delete createRequire(import.meta.url).cache[file];
    exported = ((await import(`${pathToFileURL(file).href}?${mtimeMs}-${size}`)) as { default?: unknown })
      .default;
  } catch (cause) {
    throw new Error(`the script ${path} cannot be loaded`, { cause });
  }
  if (typeof exported !== "function")
    throw new Error(`the script ${path} must have a function as its default export`);
  if (types.isAsyncFunction(exported) || types.isGeneratorFunction(exported)) {
    throw new Error(
      `the function of the script ${path} must return its result: it cannot be async or a generator`,
    );
  }
  return exported as Script;
}
