// What a disk may hold after a history of steps. A step is an object with some of:
//
//   target            the file or directory whose sync makes it durable
//   links             [path, node] pairs that change together; no node removes the name
//   position, bytes   a write to `target`
//   size              a truncation of `target`
//   covers            the earlier steps that this one, a sync, has made durable
//   isDurable         it needs no sync
//
// A node is DIRECTORY, or names a file whatever links it has.

import { dirname } from "node:path";

export const DIRECTORY = "directory";
const SECTOR_BYTES = 512;

export function unsyncedIn(steps) {
  const covered = new Set(steps.flatMap(({ covers = [] }) => covers));
  return new Set(steps.filter((step) => step.target && !step.isDurable && !covered.has(step)));
}

/** What a power cut leaves. Each unsynced name, truncation, new length and sector is there if `survives()`. */
export function afterPowerCut(steps, survives) {
  const unsynced = unsyncedIn(steps);
  return steps.flatMap((step) => (unsynced.has(step) ? piecesOf(step).filter(() => survives()) : step));
}

function piecesOf(step) {
  const { target, position, bytes } = step;
  if (!bytes) return [step];
  const end = position + bytes.length;
  const pieces = [{ target, position: end, bytes: Buffer.alloc(0) }];
  for (let from = position, to; from < end; from = to) {
    to = Math.min(end, from - (from % SECTOR_BYTES) + SECTOR_BYTES);
    pieces.push({ target, position: from, bytes: bytes.subarray(from - position, to - position) });
  }
  return pieces;
}

/** Everything under `root` once all these steps have taken effect, as a map from paths, parents first. */
export function imageOf(steps, root) {
  const [names, contents] = [new Map(), new Map()];
  const resized = (content, size) => Buffer.concat([content], size);
  for (const { links = [], target, position, bytes, size } of steps) {
    for (const [path, node] of links) names.set(path, node);
    let content = contents.get(target) ?? Buffer.alloc(0);
    if (size !== undefined) content = resized(content, size);
    if (bytes && position + bytes.length > content.length)
      content = resized(content, position + bytes.length);
    bytes?.copy(content, position);
    contents.set(target, content);
  }
  const image = new Map();
  for (const [path, node] of [...names].sort(([a], [b]) => (a < b ? -1 : 1))) {
    if (!node || !(dirname(path) === root || image.has(dirname(path)))) continue;
    image.set(path, {
      node,
      content: node === DIRECTORY ? undefined : (contents.get(node) ?? Buffer.alloc(0)),
    });
  }
  return image;
}

/** The durable steps that make an image. */
export function stepsOf(image) {
  return Array.from(image, ([path, { node, content }]) => ({
    links: [[path, node]],
    target: node,
    position: 0,
    bytes: content,
    isDurable: true,
  }));
}
