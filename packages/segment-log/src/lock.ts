import { open } from "node:fs/promises";
import { tryLock } from "fs-native-extensions";

export interface Lock {
  release(): Promise<void>;
}

/**
 * Takes an exclusive lock on a file, creating it. The kernel frees the lock when the process dies.
 * Throws an error with the code `ELOCKED` if anyone holds it, this process included.
 */
export async function lockFile(path: string): Promise<Lock> {
  const file = await open(path, "a", 0o600);
  try {
    if (!tryLock(file.fd)) {
      const message = `${path} is locked: another agent or component is using that place`;
      throw Object.assign(new Error(message), { code: "ELOCKED" });
    }
  } catch (error) {
    await file.close();
    throw error;
  }
  return { release: () => file.close() };
}
