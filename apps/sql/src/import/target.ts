import { homedir } from "node:os";
import { posix, resolve, sep } from "node:path";
import { LocalFileSystem } from "@millrace/files";
import type { Arguments } from "../cli/arguments.ts";
import type { Place, Session } from "../session.ts";
import { incrementalModeOf } from "./flags.ts";
import type { Mode } from "./staging.ts";

export interface Target extends Place {
  readonly url: string;
}

export async function findTarget(args: Arguments, session: Session): Promise<Target> {
  const flag = args.has("target-dir") ? "target-dir" : "warehouse-dir";
  // A table's name is one folder's, whatever it holds.
  const folder = (args.text("table") ?? "").replaceAll("/", "%2F").replace(/^\.(?=\.?$)/, "%2E");
  const written = args.text("target-dir") ?? `${args.text("warehouse-dir") || "."}/${folder}`;
  try {
    const { files, path } = await session.locate(written);
    const url = await files.url(posix.normalize(path));
    return { ...(await session.locate(url)), url };
  } catch (cause) {
    throw new Error(args.has(flag) ? `--${flag}` : written, { cause });
  }
}

/** Throws if the target is in the way. */
export async function modeFor(args: Arguments, { files, path, url }: Target): Promise<Mode> {
  const status = await files.status(path);
  if (!status) return "create";
  if (!status.isDirectory) throw new Error(`${url} is a file; give another --target-dir`);
  const incremental = incrementalModeOf(args);
  if (args.has("append") || incremental === "append") return "append";
  if (args.has("delete-target-dir") || (incremental === "lastmodified" && args.has("merge-key"))) {
    // Without Hadoop, a path that a script meant for HDFS is a local one.
    const isPrecious = (folder: string) => (folder + sep).startsWith(resolve(path) + sep);
    if (path === "/" || (files instanceof LocalFileSystem && [homedir(), process.cwd()].some(isPrecious)))
      throw new Error(
        `--target-dir ${url} holds the home or the working directory, and will not be replaced`,
      );
    return "replace";
  }
  const flags = incremental ? "--merge-key or --append" : "--append or --delete-target-dir";
  throw new Error(`the output directory ${url} already exists; add ${flags}`);
}
