// What an application and its log rotation do to a source's folder, `in`. An input has:
//
//   keys                the source's config
//   write(text)         adds whole lines
//   disturb()           does one thing that must change nothing in the output, and names it
//   noteDelivered(but)  is told that the agent has finished with all but the newest `but` generations
//   isFinished()        says whether the agent has left the folder as it should in the end

import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { seeded } from "../binary.ts";

/** Neighbouring seeds give unrelated numbers. */
export const randomFor = (seed) => seeded(Math.imul(seed, 2654435761));
export const pick = (random, choices) => choices[Math.floor(random() * choices.length)];

const PADDINGS = Array.from({ length: 80 }, (_, length) => "é-".repeat(length));

/** Lines of many lengths that start with their number. */
export function numberedLines(first, count, random) {
  let text = "";
  for (let line = first; line < first + count; line++) text += `${line} ${pick(random, PADDINGS)}\n`;
  return Buffer.from(text);
}

/** A log that is rotated step by step, as by logrotate. The writer pauses meanwhile. */
export const rotatingLog =
  (pattern = "app.log", kinds = ["rename", "gzip", "copytruncate", "delete"]) =>
  ({ at }, random) => {
    const live = at("in/app.log");
    /** The suffix of each generation, newest first. */
    const generations = [];
    const pathOf = (index) => `${live}.${index + 1}${generations[index]}`;
    const pause = () => sleep(random() * 4);
    let deletable = 0;
    /** What waits for the end of a rotation. */
    let held;
    mkdirSync(at("in"));
    writeFileSync(live, "");

    async function shift() {
      for (let index = generations.length - 1; index >= 0; index--) {
        renameSync(pathOf(index), `${live}.${index + 2}${generations[index]}`);
        if (random() < 0.2) await pause();
      }
      generations.unshift("");
    }
    async function writeSlowly(path, content) {
      const cut = Math.floor(random() * content.length);
      for (const part of [content.subarray(0, cut), content.subarray(cut)]) {
        appendFileSync(path, part);
        await pause();
      }
    }
    const rotations = {
      async rename() {
        await shift();
        renameSync(live, pathOf(0));
        await pause();
        writeFileSync(live, "");
      },
      async gzip() {
        await rotations.rename();
        const plain = pathOf(0);
        const { atimeMs, mtimeMs } = statSync(plain);
        generations[0] = ".gz";
        await writeSlowly(pathOf(0), gzipSync(readFileSync(plain), { level: 1 }));
        utimesSync(pathOf(0), atimeMs / 1000, mtimeMs / 1000);
        rmSync(plain);
      },
      async copytruncate() {
        await shift();
        await writeSlowly(pathOf(0), readFileSync(live));
        truncateSync(live);
      },
      delete() {
        rmSync(pathOf(generations.length - 1));
        generations.pop();
        deletable--;
      },
    };

    return {
      keys: { type: "taildir", filegroups: "g", "filegroups.g": `in/${pattern}` },
      write: (text) => (held ? held.push(text) : appendFileSync(live, text)),
      async disturb() {
        const kind = pick(random, kinds);
        if (kind === "delete" ? deletable === 0 : statSync(live).size === 0) return undefined;
        held = [];
        await rotations[kind]();
        // Generations are told apart by their times, and the file system's clock is coarse.
        await sleep(12);
        if (held.length > 0) appendFileSync(live, Buffer.concat(held));
        held = undefined;
        return kind;
      },
      noteDelivered: (but = 0) => void (deletable = Math.max(0, generations.length - but)),
      isFinished: () => true,
    };
  };

/** Files that are moved in whole: some gzipped, some with no last line feed. */
export const spooledFiles =
  (keys) =>
  ({ at, write }, random) => {
    const finishedIn = keys.trackingPolicy ? at("in/.flumespool") : at("in");
    let files = 0;
    mkdirSync(at("in"));
    return {
      keys: { type: "spooldir", spoolDir: "in", ...keys },
      write(text) {
        const content = random() < 0.3 ? text.subarray(0, -1) : text;
        utimesSync(write("staged", random() < 0.2 ? gzipSync(content, { level: 1 }) : content), 1, ++files);
        renameSync(at("staged"), at("in", String(files)));
      },
      disturb() {},
      noteDelivered() {},
      isFinished: () =>
        readdirSync(at("in")).every(
          (name) => !/^\d+$/.test(name) || existsSync(`${finishedIn}/${name}.COMPLETED`),
        ),
    };
  };
