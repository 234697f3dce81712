// What a rolling sink stores in its channel's ledger. Its state is a list of `FileState`, and each of its
// declarations is the JSON of one `FileState` or of a list of them.
//
// A file's life: its name is declared, if it has an in-use one; it is created; it is declared again with its id; each
// state gives its length; it is closed; a state says so; it is renamed; states leave it out.

/** A file that is not finished, and how much of it is committed. */
export type FileState = {
  readonly path: string;
  /** The file system's id for it, or empty if it has none. Missing while the name is not yet known to be ours. */
  readonly inode?: string | undefined;
  readonly length: number;
  readonly finalPath?: string | undefined;
  readonly root?: string | undefined;
  /** Set for a framed format: what must follow `length` to make the file whole, in hex. */
  readonly trailer?: string | undefined;
  /** What lies past `length` may be the only copy. */
  readonly keepsExcess?: true | undefined;
};

/** The last word on each file. */
export function filesLeft(state: readonly FileState[] = [], declared: readonly string[]): FileState[] {
  const all = [...state, ...declared.flatMap((text) => JSON.parse(text) as FileState | FileState[])];
  const known = all.filter(({ inode }) => inode !== undefined);
  const paths = new Set(known.map(({ path }) => path));
  return [...known, ...all.filter(({ path }) => !paths.has(path) && paths.add(path))];
}
