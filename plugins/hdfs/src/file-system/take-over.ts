import { posix } from "node:path";
import { describeError, errorCode, type Logger } from "@millrace/core";
import type { WebHdfsClient } from "@millrace/hdfs-webhdfs";

/** A DataNode that sees its client go closes the file well within this. */
const PATIENCE_MS = 5000;

/**
 * Cuts a file to at most `length` and leaves it closed, whoever was writing it.
 *
 * WebHDFS cannot break a lease. That of a dead DataNode lasts a minute, and that of one which never learnt of its
 * client's end, as after a power cut, lasts for ever. Such a file is replaced, in one step, by a copy of its first part.
 */
export async function takeOver(
  client: WebHdfsClient,
  path: string,
  length: number,
  log: Logger,
): Promise<void> {
  const copy = posix.join(posix.dirname(path), `.${posix.basename(path)}.copy`);
  for (
    let patienceMs = PATIENCE_MS;
    !(await truncateWithin(patienceMs, client, path, length));
    patienceMs *= 2
  ) {
    try {
      const { permission = "644", length: known = 0 } = (await client.status(path)) ?? {};
      const bytes =
        length > 0 ? client.read(path, Number.isSafeInteger(length) ? { length } : {}) : undefined;
      await client.create(copy, bytes, { overwrite: true, permission: Number.parseInt(permission, 8) });
      const copied = (await client.status(copy))?.length ?? 0;
      if (copied < Math.min(known, length)) throw new Error(`only ${copied} bytes of it could be read`);
      await client.rename(copy, path, { overwrite: true });
      log.info(
        `${path} was still held by its last writer, so a copy of its first ${copied} bytes replaced it`,
      );
      return;
    } catch (error) {
      if (errorCode(error) === "ENOENT") throw error;
      log.warn(`waiting for HDFS to recover ${path}, which could not be copied: ${describeError(error)}`);
    }
  }
  await client.delete(copy);
}

async function truncateWithin(
  ms: number,
  client: WebHdfsClient,
  path: string,
  length: number,
): Promise<boolean> {
  const signal = AbortSignal.timeout(ms);
  try {
    await client.truncate(path, length, { signal });
    return true;
  } catch (error) {
    if (error === signal.reason) return false;
    throw error;
  }
}
