import { mount } from "./disk/intercept.ts";
import { expect, onTestFinished, test } from "vitest";
import { LocalFileSystem } from "../../packages/files/dist/local-file-system.js";
import { workspace } from "../binary.ts";
import { afterPowerCut, imageOf } from "./disk/image.ts";
import { SimulatedDisk } from "./disk/simulated-disk.ts";

test("an output folder whose first sync failed survives a power cut once a file is made in it", async () => {
  const disk = new SimulatedDisk(workspace().at(), workspace().at(), () => 0.9);
  onTestFinished(mount(disk));
  const [files, folder] = [new LocalFileSystem(), `${disk.root}/out/today`];
  disk.fails = (what) => what === "sync";
  await expect(files.create(`${folder}/file`)).rejects.toThrow("EIO");
  disk.fails = () => false;
  await (await files.create(`${folder}/file`)).close();
  const left = afterPowerCut(disk.steps, () => false);
  expect([...imageOf(left, disk.root).keys()]).toContain(folder);
});
