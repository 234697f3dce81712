// Puts a simulated disk under the code of this process, by replacing the functions of `node:fs` that change things.
// One that is missed here shows in `SimulatedDisk.checkHistory`.

import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

/** The functions as they were. */
export const real = { ...fs };

const { O_APPEND, O_CREAT, O_DSYNC, O_EXCL, O_RDONLY, O_RDWR, O_TRUNC, O_WRONLY } = fs.constants;
const [WRITE, APPEND] = [O_WRONLY | O_CREAT | O_TRUNC, O_WRONLY | O_CREAT | O_APPEND];
const FLAGS = { r: O_RDONLY, "r+": O_RDWR, w: WRITE, wx: WRITE | O_EXCL, a: APPEND, ax: APPEND | O_EXCL };

let mounted;

/** Returns the function that ends it. */
export function mount(disk) {
  mounted = disk;
  return () => void (mounted = undefined);
}

function replace(module, name, simulated) {
  const original = module[name];
  module[name] = (path, ...rest) =>
    mounted && `${String(path)}/`.startsWith(`${mounted.root}/`)
      ? simulated(mounted, path, ...rest)
      : original(path, ...rest);
}

/** Lets the calls that are under way at one time take effect in any order. */
const lagging =
  (change) =>
  (disk, ...args) =>
    disk.lag().then(() => change(disk, ...args));

const CHANGES = {
  mkdir: (disk, path) => disk.makeDirectories(path),
  rename: (disk, from, to) => disk.rename(from, to),
  unlink: (disk, path) => disk.unlink(path),
  truncate: (disk, path, size = 0) => disk.truncate(disk.nodeAt(path), size),
};
for (const [name, change] of Object.entries(CHANGES)) {
  replace(fs, `${name}Sync`, change);
  replace(fs.promises, name, lagging(change));
}
replace(fs, "writeFileSync", (disk, path, content, { flag = "w" } = {}) => {
  real.closeSync(disk.open(path, FLAGS[flag]));
  writeAll(disk, disk.nodeAt(path), content);
});
replace(
  fs.promises,
  "rm",
  lagging((disk, path, { force = false } = {}) =>
    force && !real.existsSync(path) ? undefined : disk.unlink(path),
  ),
);
replace(fs.promises, "open", lagging(openHandle));
syncBuiltinESMExports();

function writeAll(disk, node, content) {
  const bytes = Buffer.from(content);
  for (let done = 0; done < bytes.length;) done += disk.write(node, bytes.subarray(done), done).bytes.length;
}

function openHandle(disk, path, wanted = "r") {
  const flags = FLAGS[wanted] ?? wanted;
  const fd = disk.open(path, flags);
  const node = disk.nodeAt(path);
  const write = async (bytes, position) => {
    const step = disk.write(node, bytes, flags & O_APPEND ? real.fstatSync(fd).size : position);
    if (flags & O_DSYNC) await disk.sync(node, [step]);
    return { bytesWritten: step.bytes.length };
  };
  const methods = {
    writev: (parts, position) => write(Buffer.concat(parts), position),
    write: (bytes, from, length, position) => write(bytes.subarray(from, from + length), position),
    writeFile: (content) => writeAll(disk, node, content),
    read: (buffer, ...where) => ({ buffer, bytesRead: real.readSync(fd, buffer, ...where) }),
    stat: (options) => real.fstatSync(fd, options),
    truncate: (size) => disk.truncate(node, size),
    sync: () => disk.sync(node),
    datasync: () => disk.sync(node),
    close: () => real.closeSync(fd),
  };
  const handle = { fd };
  for (const [name, method] of Object.entries(methods))
    handle[name] = (...args) => disk.lag().then(() => method(...args));
  return handle;
}
