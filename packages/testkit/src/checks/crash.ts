import { cpSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";

/**
 * Leaves `directory` as a killed process would have: it is copied now, and put back once `shutDown` has freed
 * the locks. No write may be under way.
 */
export async function crash(directory: string, shutDown: () => Promise<unknown>): Promise<void> {
  const image = mkdtempSync(`${directory}-crash-`);
  try {
    cpSync(directory, image, { recursive: true });
    await shutDown();
    for (const name of readdirSync(directory)) rmSync(join(directory, name), { recursive: true });
    for (const name of readdirSync(image)) renameSync(join(image, name), join(directory, name));
  } finally {
    rmSync(image, { recursive: true });
  }
}
