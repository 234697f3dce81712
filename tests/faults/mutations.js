// A module hook that plants faults in the built code as it loads, to show that the tests would catch them. Each is
// dormant unless the variable MUTATION names it.

const when = (name, mutant, original) => `(process.env.MUTATION === "${name}" ? ${mutant} : ${original})`;

/** By the end of a module's path: the name of a fault, the expression that it replaces, and its own. */
const MUTATIONS = {
  "segment-log/dist/segment-log.js": [
    ["no sync of a segment", "await file.datasync()", "0"],
    ["no sync of a segment's name", "await syncDirectory(segment.directory)", "0"],
  ],
  "segment-log/dist/state-file.js": [["no sync of the ledger and positions", "constants.O_DSYNC", "0"]],
  "files/dist/local-writer.js": [["no sync of the output", "await this.#handle.datasync()", "0"]],
  "core/dist/index.js": [["a position saved too early", "emitted.then(({ safe }) => safe)", "0"]],
};

export async function load(url, context, nextLoad) {
  const loaded = await nextLoad(url, context);
  const mutations = Object.entries(MUTATIONS).find(([ending]) => url.endsWith(ending))?.[1];
  if (!mutations) return loaded;
  let source = String(loaded.source);
  for (const [name, original, mutant] of mutations) {
    if (!source.includes(original)) throw new Error(`${url} no longer has ${original}`);
    source = source.replace(original, when(name, mutant, original));
  }
  return { ...loaded, source };
}
