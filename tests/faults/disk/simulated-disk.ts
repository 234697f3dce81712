import assert from "node:assert/strict";
import { constants } from "node:fs";
import { dirname, join, relative } from "node:path";
import { setImmediate as turn, setTimeout as sleep } from "node:timers/promises";
import { DIRECTORY, imageOf, unsyncedIn } from "./image.ts";
import { real } from "./intercept.ts";

const failure = (code) => Object.assign(new Error(`${code}: simulated`), { code });

/**
 * A real folder that stands for the page cache, and the history of steps (see image.ts) that says what is durable.
 * Each file also has a link in `attic`, which is its node, so that it keeps its inode through any `restore`.
 */
export class SimulatedDisk {
  steps = [];
  /** Asked at each `sync`, and for `space` at each step that needs some, whether that is to fail. */
  fails = () => false;
  #attic;
  #random;
  #unsynced = new Set();

  constructor(root, attic, random) {
    this.root = root;
    this.#attic = attic;
    this.#random = random;
  }

  async lag() {
    while (this.#random() < 0.5) await turn();
  }

  /** A directory is its own target. */
  nodeAt(path) {
    const stats = real.statSync(path);
    return stats.isDirectory() ? path : join(this.#attic, String(stats.ino));
  }

  record(step) {
    this.steps.push(step);
    if (step.target && !step.isDurable) this.#unsynced.add(step);
    return step;
  }

  /** Appends to a file in one durable step, as another program's input. `facts` join that step. */
  addInput(path, bytes, facts) {
    const target = real.existsSync(path) ? this.nodeAt(path) : this.#create(path);
    const position = real.statSync(path).size;
    this.#put(path, bytes, position);
    this.record({ ...facts, links: [[path, target]], target, position, bytes, isDurable: true });
  }

  /** Returns a descriptor. */
  open(path, flags) {
    const isThere = real.existsSync(path);
    if (isThere && flags & constants.O_EXCL) throw failure("EEXIST");
    if (!isThere && flags & constants.O_CREAT) {
      this.#needSpace();
      this.#link([path, this.#create(path)]);
    }
    if (isThere && flags & constants.O_TRUNC) this.truncate(this.nodeAt(path), 0);
    return real.openSync(path, flags & (constants.O_WRONLY | constants.O_RDWR));
  }

  /** Returns the topmost that was not there. */
  makeDirectories(path) {
    if (real.existsSync(path)) return undefined;
    const topmost = this.makeDirectories(dirname(path)) ?? path;
    this.#needSpace();
    real.mkdirSync(path);
    this.#link([path, DIRECTORY]);
    return topmost;
  }

  rename(from, to) {
    real.renameSync(from, to);
    this.#link([to, this.nodeAt(to)], [from]);
  }

  unlink(path) {
    real.unlinkSync(path);
    this.#link([path]);
  }

  truncate(target, size) {
    real.truncateSync(target, size);
    this.record({ target, size });
  }

  /** Returns its step. On a full disk it is short, or fails. */
  write(target, wanted, position) {
    let { length } = wanted;
    const room = real.statSync(target).size - position;
    if (length > room && this.fails("space"))
      length = Math.max(room, Math.floor((this.#random() - 0.3) * length));
    if (length <= 0) throw failure("ENOSPC");
    const bytes = Buffer.from(wanted.subarray(0, length));
    this.#put(target, bytes, position);
    return this.record({ target, position, bytes });
  }

  /** As on Linux, bytes whose sync has failed can still be read, and no later sync writes them. */
  async sync(target, covers = [...this.#unsynced].filter((step) => step.target === target)) {
    await (this.#random() < 0.2 ? sleep(2) : this.lag());
    const hasFailed = this.fails("sync");
    for (const step of covers) if (!hasFailed || step.bytes) this.#unsynced.delete(step);
    if (hasFailed) throw failure("EIO");
    this.record({ covers, synced: target });
  }

  /** With nothing running: makes the folder and the history what they are after these steps. */
  restore(steps) {
    const image = imageOf(steps, this.root);
    for (const [path, { node }] of [...this.#look()].reverse()) {
      if (image.get(path)?.node !== node) (node === DIRECTORY ? real.rmdirSync : real.unlinkSync)(path);
    }
    for (const [path, { node, content }] of image) {
      if (!real.existsSync(path)) {
        if (node === DIRECTORY) real.mkdirSync(path);
        else real.linkSync(node, path);
      }
      if (content && !real.readFileSync(node).equals(content)) real.writeFileSync(node, content);
    }
    this.steps = [...steps];
    this.#unsynced = unsyncedIn(steps);
  }

  /** Throws if something has changed the folder without a step. */
  checkHistory() {
    assert.deepEqual(this.#look(), imageOf(this.steps, this.root), "a change went past the simulated disk");
  }

  /** One line for each step. */
  describe(steps) {
    const names = new Map(steps.flatMap(({ links = [] }) => links.map(([path, node]) => [node, path])));
    const nameOf = (node) => relative(this.root, names.get(node) ?? node) || ".";
    const unsynced = unsyncedIn(steps);
    return steps.map((step) => {
      const { links, target, position, bytes, size, synced } = step;
      const mark = unsynced.has(step) ? "unsynced " : "";
      if (links)
        return mark + links.map(([path, node]) => `${node ? "link" : "unlink"} ${nameOf(path)}`).join(", ");
      if (bytes) return `${mark}write ${nameOf(target)} ${position}+${bytes.length}`;
      if (target) return `${mark}truncate ${nameOf(target)} ${size}`;
      return synced ? `sync ${nameOf(synced)}` : "note";
    });
  }

  #look(directory = this.root, found = new Map()) {
    for (const entry of real.readdirSync(directory, { withFileTypes: true })) {
      const path = join(directory, entry.name);
      if (entry.isDirectory()) this.#look(path, found.set(path, { node: DIRECTORY, content: undefined }));
      else found.set(path, { node: this.nodeAt(path), content: real.readFileSync(path) });
    }
    return found;
  }

  #create(path) {
    real.closeSync(real.openSync(path, "wx"));
    real.linkSync(path, this.nodeAt(path));
    return this.nodeAt(path);
  }

  #put(path, bytes, position) {
    const descriptor = real.openSync(path, "r+");
    real.writeSync(descriptor, bytes, 0, bytes.length, position);
    real.closeSync(descriptor);
  }

  #link(...links) {
    this.record({ target: dirname(links[0][0]), links });
  }

  #needSpace() {
    if (this.fails("space")) throw failure("ENOSPC");
  }
}
