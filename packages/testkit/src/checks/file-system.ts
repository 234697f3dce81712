import { randomUUID } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { inspect, isDeepStrictEqual } from "node:util";
import { errorCode } from "@millrace/core";
import type { ByteRange, EditableFileSystem, FileSystem } from "@millrace/files";
import type { CheckOptions, Sandbox } from "./options.ts";
import { checkRules } from "./rules.ts";
import type { Trial } from "./trial.ts";

const AWKWARD_NAME = "a b+c%20d&e=f#g?é日本";
const PIECE_BYTES = 256 * 1024;
const PIECES = 48;

export interface FileSystemCheck extends CheckOptions {
  /** Where on the file system each rule may make a directory of its own. By default, the sandbox's own path. */
  readonly directory?: string | ((sandbox: Sandbox) => string);
}

type Rule<Files> = (files: Files, directory: string) => Promise<void>;

/** Resolves to the rules that a file system keeps, or throws a `ConformanceError` that names those it breaks. */
export function checkFileSystem(options: FileSystemCheck): Promise<string[]> {
  const any = (rule: Rule<FileSystem>) => async (trial: Trial<"file_system">) => {
    const { directory = trial.sandbox.directory } = options;
    const parent = typeof directory === "string" ? directory : directory(trial.sandbox);
    const files = trial.component.create(trial.context);
    try {
      await trial.step("the check", () => rule(files, `${parent}/${randomUUID()}`));
    } finally {
      await trial.step("closing twice", () => files.close().then(() => files.close()));
    }
  };
  const editable = (rule: Rule<EditableFileSystem>) =>
    any(async (files, directory) => (files.isObjectStore ? undefined : rule(files, directory)));

  return checkRules("file_system", options, {
    "reads, lists and describes what was written, whatever its name": any(async (files, directory) => {
      const path = `${directory}/${AWKWARD_NAME}/${AWKWARD_NAME}`;
      await put(files, path, "0123456789");
      await put(files, `${directory}/empty`, "");
      same("the content", await textOf(files, path), "0123456789");
      same("bytes 2 to 5", await textOf(files, path, { start: 2, end: 5 }), "234");
      same("an empty file", await textOf(files, `${directory}/empty`), "");
      const { name, length, isDirectory } = (await files.status(path)) ?? {};
      same("the status", [name, length, isDirectory], [AWKWARD_NAME, 10, false]);
      const listed = (await files.list(directory)).map((entry) => `${entry.name} ${entry.isDirectory}`);
      same("the listing", listed.sort(), [`${AWKWARD_NAME} true`, "empty false"]);
      same("the URL's end", (await files.url(path)).endsWith(path), true);
    }),
    "says when a file is missing": any(async (files, directory) => {
      same("the status", await files.status(directory), undefined);
      same("the result of delete", await files.delete(directory), false);
      await failsWith("ENOENT", "read", textOf(files, directory));
      await failsWith("ENOENT", "list", files.list(directory));
    }),
    "replaces a file only when asked": any(async (files, directory) => {
      await put(files, `${directory}/f`, "first");
      await failsWith("EEXIST", "create", put(files, `${directory}/f`, "second"));
      same("the content", await textOf(files, `${directory}/f`), "first");
      await put(files, `${directory}/f`, "new", true);
      same("the replaced content", await textOf(files, `${directory}/f`), "new");
    }),
    "deletes a tree only when asked": any(async (files, directory) => {
      await put(files, `${directory}/below/f`, "kept");
      await files.delete(directory).catch(() => {});
      same("the content", await textOf(files, `${directory}/below/f`), "kept");
      same("the result of delete", await files.delete(directory, { recursive: true }), true);
      same("the status", await files.status(`${directory}/below/f`), undefined);
    }),
    "streams a large file in order": any(async (files, directory) => {
      const pieces = Array.from({ length: PIECES }, (_, index) => Buffer.alloc(PIECE_BYTES, index));
      const file = await files.create(`${directory}/f`);
      for (const piece of pieces) await file.write([piece.subarray(0, 1), piece.subarray(1)]);
      await file.close();
      same("the match", (await buffer(files.read(`${directory}/f`))).equals(Buffer.concat(pieces)), true);
    }),
    "keeps what was synced, and takes writes during a sync": editable(async (files, directory) => {
      const path = `${directory}/f`;
      const file = await files.create(path);
      same("a new file's length", (await files.status(path))?.length, 0);
      await failsWith("EEXIST", "a second create", put(files, path, "other"));
      await file.write([Buffer.from("one ")]);
      await Promise.all([file.sync(), file.write([Buffer.from("two ")])]);
      await file.sync();
      await file.sync();
      await file.abort();
      same("the content", await textOf(files, path), "one two ");
    }),
    "cuts an abandoned file, and appends to it": editable(async (files, directory) => {
      const path = `${directory}/f`;
      const file = await files.create(path);
      await file.write([Buffer.from("kept cut")]);
      await file.sync();
      await file.write([Buffer.from(" never synced")]);
      await file.abort();
      await files.truncate(path, 5);
      await files.truncate(path, 100);
      const more = await files.append(path);
      await more.write([Buffer.from("more")]);
      await more.close();
      same("the content", await textOf(files, path), "kept more");
      await failsWith("ENOENT", "truncate", files.truncate(`${directory}/missing`, 0));
    }),
    "renames files and directories, and never over another": editable(async (files, directory) => {
      await put(files, `${directory}/in/a`, "a");
      await put(files, `${directory}/in/b`, "b");
      await files.makeDirectory(`${directory}/taken`);
      await files.makeDirectory(`${directory}/taken`);
      const { id } = (await files.status(`${directory}/in/a`))!;
      await failsWith("EEXIST", "rename", files.rename(`${directory}/in/a`, `${directory}/in/b`));
      await failsWith("EEXIST", "rename", files.rename(`${directory}/in`, `${directory}/taken`));
      await failsWith("ENOENT", "rename", files.rename(`${directory}/in/c`, `${directory}/in/d`));
      await files.rename(`${directory}/in/a`, `${directory}/in/${AWKWARD_NAME}`);
      await files.rename(`${directory}/in`, `${directory}/out`);
      same("the content", await textOf(files, `${directory}/out/${AWKWARD_NAME}`), "a");
      same("the id", (await files.status(`${directory}/out/${AWKWARD_NAME}`))?.id, id);
      same("the old name's status", await files.status(`${directory}/in`), undefined);
    }),
  });
}

async function put(files: FileSystem, path: string, text: string, overwrite = false): Promise<void> {
  const file = await files.create(path, { overwrite });
  await file.write([Buffer.from(text)]);
  await file.close();
}

async function textOf(files: FileSystem, path: string, range?: ByteRange): Promise<string> {
  return String(await buffer(files.read(path, range)));
}

function same(what: string, actual: unknown, expected: unknown): void {
  if (!isDeepStrictEqual(actual, expected))
    throw new Error(`${what} is ${inspect(actual)} and should be ${inspect(expected)}`);
}

async function failsWith(code: string, what: string, call: Promise<unknown>): Promise<void> {
  same(`the error code of ${what}`, await call.then(() => "no error", errorCode), code);
}
