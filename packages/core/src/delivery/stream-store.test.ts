import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Batch } from "../events/batch.ts";
import { StreamStore } from "./stream-store.ts";

const NEVER = new Promise(() => {});

/** A store with one stream, whose events never become safe. `crash` opens a copy of what is on disk. */
async function setUp(emit = () => ({ accepted: NEVER, safe: NEVER })) {
  const root = mkdtempSync(join(tmpdir(), "stream-store-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  async function open(folder) {
    const store = await StreamStore.open(join(root, folder, "streams"), {
      owner: "r",
      emit,
      onSaved() {},
      onError() {},
    });
    onTestFinished(() => store.close());
    return store;
  }
  const store = await open("live");
  const stream = store.create({ position: 0, mark: "old" });
  const crash = () => (cpSync(join(root, "live"), join(root, "copy"), { recursive: true }), open("copy"));
  const emitLine = () =>
    stream.emit(Batch.from([{ body: "x" }]), Float64Array.of(2), { position: 2, mark: "old" });
  return { store, stream, crash, emitLine };
}

test("a new mark is saved even if the source has yet to start", async () => {
  const { store, stream, crash } = await setUp(() => {
    throw new Error("not started");
  });
  await stream.emit(Batch.from([]), new Float64Array(), { position: 0, mark: "new" });
  await stream.settled();
  await store.save();
  expect(Array.from(await crash(), ({ checkpoint }) => checkpoint.mark)).toEqual(["new"]);
});

test.each([
  { steps: "save", isResumed: false },
  { steps: "rest save", isResumed: true },
  { steps: "emit rest save", isResumed: false },
  { steps: "rest save emit", isResumed: false },
])("after $steps, the loss of a stream's input leaves isResumed $isResumed", async ({ steps, isResumed }) => {
  const { store, stream, crash, emitLine } = await setUp();
  const actions = { save: () => store.save(), rest: () => stream.rest(), emit: emitLine };
  for (const step of steps.split(" ")) await actions[step]();
  const restarted = await crash();
  for (const restored of restarted) restored.interrupt();
  expect(restarted.isResumed).toBe(isResumed);
});
