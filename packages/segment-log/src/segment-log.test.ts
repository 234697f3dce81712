import { constants, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { lockFile, SegmentLog, StateFile } from "./index.ts";

let directory;
let damage;
beforeEach(() => {
  directory = mkdtempSync(join(tmpdir(), "segment-log-"));
  damage = [];
});
afterEach(() => {
  vi.restoreAllMocks();
  rmSync(directory, { recursive: true });
});

const openLog = (options = {}) =>
  SegmentLog.open({ directories: [directory], onDamage: (found) => damage.push(found), ...options });
const record = (first, text = `record ${first}`) => ({ first, count: 1, parts: [Buffer.from(text)] });
const segments = () =>
  readdirSync(directory)
    .filter((name) => name.endsWith(".seg"))
    .map((name) => join(directory, name));

async function readAll(log, from = 0) {
  const texts = [];
  for (
    let records;
    (records = await log.read(from)).length > 0;
    from = records.at(-1).first + records.at(-1).count
  ) {
    texts.push(...records.map(({ payload }) => payload.toString()));
  }
  return texts;
}

async function writeLog(count, options) {
  const log = await openLog(options);
  for (let index = 0; index < count; index++) await log.append([record(index)]);
  await log.close();
  return Array.from({ length: count }, (_, index) => `record ${index}`);
}

async function fileHandlePrototype() {
  const handle = await open(directory);
  await handle.close();
  return Object.getPrototypeOf(handle);
}

describe("SegmentLog", () => {
  test("reads back what was appended, from any entry, across segments and restarts", async () => {
    const group = fc.array(
      fc.record({
        text: fc.string({ maxLength: 80 }),
        count: fc.integer({ min: 1, max: 5 }),
        gap: fc.nat(2),
      }),
      { maxLength: 4 },
    );
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.tuple(group, fc.boolean()), { maxLength: 8 }),
        fc.array(fc.nat(80), { maxLength: 5 }),
        async (groups, starts) => {
          for (const path of segments()) rmSync(path);
          let log = await openLog({ segmentBytes: 200 });
          const model = [];
          for (const [records, reopen] of groups) {
            let next = log.next;
            const numbered = records.map(({ text, count, gap }) => ({
              text,
              count,
              first: (next += gap + count) - count,
              parts: [Buffer.from(text)],
            }));
            await log.append(numbered);
            model.push(...numbered);
            if (reopen) log = await log.close().then(() => openLog({ segmentBytes: 200 }));
          }
          for (const from of starts) {
            expect(await readAll(log, from)).toEqual(
              model.filter(({ first, count }) => first + count > from).map(({ text }) => text),
            );
          }
          await log.close();
        },
      ),
      { seed: 1, numRuns: 40 },
    );
    expect(damage).toEqual([]);
  });

  test.each(["cut", "zeroed"])("keeps every whole record when its end is %s at any offset", async (how) => {
    const texts = await writeLog(3);
    const [path] = segments();
    const whole = readFileSync(path);
    const recordBytes = (whole.length - 16) / 3;
    for (let offset = 0; offset < whole.length; offset++) {
      for (const name of readdirSync(directory)) rmSync(join(directory, name));
      writeFileSync(path, how === "cut" ? whole.subarray(0, offset) : Buffer.from(whole).fill(0, offset));
      const kept = texts.slice(0, Math.max(0, Math.floor((offset - 16) / recordBytes)));
      const log = await openLog();
      await log.append([record(log.next, "after")]);
      expect(await readAll(log)).toEqual([...kept, "after"]);
      await log.close();
    }
    expect(damage.length > 0).toBe(how === "zeroed");
  });

  test("loses only the record in which any one byte is flipped, and sets it aside", async () => {
    const texts = await writeLog(3);
    const [path] = segments();
    const whole = readFileSync(path);
    const recordBytes = (whole.length - 16) / 3;
    for (let offset = 0; offset < 16 + 2 * recordBytes; offset++) {
      const flipped = Buffer.from(whole);
      flipped[offset] ^= 0x40;
      writeFileSync(path, flipped);
      damage = [];
      const hit = Math.floor((offset - 16) / recordBytes);
      const log = await openLog();
      expect(await readAll(log)).toEqual(texts.filter((_, index) => index !== hit));
      const expected =
        hit < 0 ? [] : [flipped.subarray(16 + hit * recordBytes, 16 + (hit + 1) * recordBytes)];
      expect(damage.map(({ copy }) => readFileSync(copy))).toEqual(expected);
      await log.close();
    }
  });

  test("does not believe a record that is quoted inside a damaged one", async () => {
    await writeLog(1);
    const quoted = readFileSync(segments()[0]).subarray(16);
    rmSync(segments()[0]);
    const writer = await openLog();
    await writer.append([{ first: 0, count: 1, parts: [quoted] }, record(1)]);
    await writer.close();
    writeFileSync(segments()[0], readFileSync(segments()[0]).fill(0, 16, 20));
    expect(await readAll(await openLog())).toEqual(["record 1"]);
  });

  test("gives space back as entries are released, and all of it at the end", async () => {
    const texts = await writeLog(10, { segmentBytes: 1 });
    const log = await openLog();
    await log.release(7);
    expect([segments().length, log.first, await readAll(log)]).toEqual([3, 7, texts.slice(7)]);
    await log.release(10);
    expect([segments().length, log.next]).toEqual([0, 10]);
  });

  test("syncs before an append resolves, and never appends behind a failed sync", async () => {
    const log = await openLog();
    await log.append([record(0)]);
    vi.spyOn(await fileHandlePrototype(), "datasync").mockRejectedValueOnce(new Error("EIO"));
    await expect(log.append([record(1)])).rejects.toThrow("EIO");
    expect(await readAll(log)).toEqual(["record 0"]);
    await log.append([record(1)]);
    await log.close();
    expect(segments()).toHaveLength(2);
    expect(await readAll(await openLog())).toEqual(["record 0", "record 1"]);
  });

  test("syncs a new segment's name before its first append resolves", async () => {
    const log = await openLog();
    vi.spyOn(await fileHandlePrototype(), "sync").mockRejectedValueOnce(new Error("EIO"));
    await expect(log.append([record(0)])).rejects.toThrow("EIO");
    expect(segments()).toEqual([]);
  });

  test("refuses a later format, and leaves it as it is", async () => {
    await writeLog(1);
    const later = readFileSync(segments()[0]);
    later.writeUInt32LE(2, 8);
    later.writeUInt32LE(crc32(later.subarray(0, 12)), 12);
    writeFileSync(segments()[0], later);
    await expect(openLog()).rejects.toThrow("format 2");
    expect(readFileSync(segments()[0])).toEqual(later);
  });
});

describe("StateFile", () => {
  const path = () => join(directory, "state");

  async function write(...texts) {
    const file = await StateFile.open(path());
    try {
      for (const text of texts) await file.write(Buffer.from(text));
    } finally {
      await file.close();
    }
  }

  test("is empty at first, then holds the last value, however large", async () => {
    await write();
    expect(await StateFile.read(path())).toEqual({ content: undefined, damaged: false });
    await write("one", "x".repeat(200_000));
    expect((await StateFile.read(path())).content).toHaveLength(200_000);
    await write("three");
    expect(await StateFile.read(path())).toEqual({ content: Buffer.from("three"), damaged: false });
  });

  test("writes through descriptors that sync each write", async () => {
    const file = await StateFile.open(path());
    const writev = vi.spyOn(await fileHandlePrototype(), "writev");
    for (const text of ["one", "two"]) await file.write(Buffer.from(text));
    const flagsOf = ({ fd }) =>
      parseInt(/flags:\s*(\d+)/.exec(readFileSync(`/proc/self/fdinfo/${fd}`, "utf8"))[1], 8);
    expect(writev.mock.contexts.map((handle) => flagsOf(handle) & constants.O_DSYNC)).toEqual([
      constants.O_DSYNC,
      constants.O_DSYNC,
    ]);
    await file.close();
  });

  test("falls back to the value before a torn write, says so, and mends", async () => {
    await write("one", "two");
    writeFileSync(`${path()}.0`, readFileSync(`${path()}.0`).fill(0, 29));
    expect(await StateFile.read(path())).toEqual({ content: Buffer.from("one"), damaged: true });
    await write("three");
    expect(await StateFile.read(path())).toEqual({ content: Buffer.from("three"), damaged: false });
  });

  test("takes a large write that was cut short for one that never began", async () => {
    const [one, two, three] = ["a", "b", "c"].map((letter) => letter.repeat(10_000));
    await write(one, two);
    const prototype = await fileHandlePrototype();
    const { writev } = prototype;
    vi.spyOn(prototype, "writev").mockImplementationOnce(async function ([part], position) {
      await writev.call(this, [part.subarray(0, 4096)], position);
      throw new Error("killed");
    });
    await expect(write(three)).rejects.toThrow("killed");
    expect(await StateFile.read(path())).toEqual({ content: Buffer.from(two), damaged: false });
  });

  test("does not take the newest copy for an old one when a bit of its generation flips", async () => {
    await write("one", "two", "three");
    const newest = readFileSync(`${path()}.1`);
    newest[16] ^= 2;
    writeFileSync(`${path()}.1`, newest);
    expect(await StateFile.read(path())).toEqual({ content: Buffer.from("two"), damaged: true });
  });

  test("never takes emptied files for a first run", async () => {
    await write("one");
    for (const slot of [0, 1]) writeFileSync(`${path()}.${slot}`, "");
    expect(await StateFile.read(path())).toEqual({ content: undefined, damaged: true });
  });
});

test("a lock shuts out a second holder until it is released", async () => {
  const path = join(directory, "lock");
  const lock = await lockFile(path);
  await expect(lockFile(path)).rejects.toMatchObject({ code: "ELOCKED" });
  await lock.release();
  await (await lockFile(path)).release();
});
