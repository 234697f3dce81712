// Only the agent can put events back into its flow, so a command leaves it a request: `ID.request` in the store's
// `requests` folder. The agent fills in `ID.answer`, if that is still there, and removes the request. One that is left while the
// agent is stopped waits for its next start.

import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { makeDirectory, replaceFile, unlessMissing } from "@millrace/segment-log";
import type { Logger } from "../plugin/context.ts";
import { describeError } from "../plugin/errors.ts";
import { SharedRuns, sleep } from "../util/async.ts";
import type { Selection } from "./letters.ts";

const POLL_MS = 500;

export interface Request {
  readonly action: "replay" | "purge";
  readonly selection: Selection;
}

export type Answer = { readonly count: number } | { readonly error: string };

/** Leaves a request, and waits up to `timeoutMs` for its answer. Without one, the request stands. */
export async function sendRequest(
  directory: string,
  request: Request,
  timeoutMs: number,
): Promise<Answer | undefined> {
  const path = join(directory, "requests", `${Date.now()}-${randomUUID()}`);
  await writeFile(`${path}.answer`, "");
  // The folder is closed to others, but root's request must be readable by the agent's user.
  await replaceFile(`${path}.request`, JSON.stringify(request), 0o644);
  try {
    const deadline = performance.now() + timeoutMs;
    while (existsSync(`${path}.request`) && performance.now() < deadline) await sleep(20);
    return existsSync(`${path}.request`)
      ? undefined
      : (JSON.parse(await readFile(`${path}.answer`, "utf8")) as Answer);
  } finally {
    await rm(`${path}.answer`, { force: true });
  }
}

/** Carries out requests until `stopping` aborts. Returns the function that then waits for those under way. */
export async function serveRequests(
  directory: string,
  carryOut: (request: Request) => Promise<number>,
  log: Logger,
  stopping: AbortSignal,
): Promise<() => Promise<unknown>> {
  const folder = join(directory, "requests");
  const underWay = new Map<string, Promise<void>>();

  async function serve(path: string): Promise<void> {
    const text = await unlessMissing(readFile(`${path}.request`, "utf8"));
    if (text === undefined) return;
    let answer: Answer;
    try {
      const request = JSON.parse(text) as Request;
      answer = { count: await carryOut(request) };
      log.info(`${request.action === "purge" ? "purged" : "replayed"} ${answer.count} events`);
    } catch (error) {
      // The next start goes on with it.
      if (stopping.aborted) return;
      log.error((answer = { error: describeError(error) }).error);
    }
    if (existsSync(`${path}.answer`)) await replaceFile(`${path}.answer`, JSON.stringify(answer));
    await rm(`${path}.request`);
  }

  const looks = new SharedRuns(async () => {
    for (const name of (await readdir(folder)).sort()) {
      if (!name.endsWith(".request") || underWay.has(name) || stopping.aborted) continue;
      const served = serve(join(folder, name.slice(0, -".request".length)));
      underWay.set(
        name,
        served.then(() => void underWay.delete(name), report),
      );
    }
  });
  const report = (error: unknown) => log.error(`cannot serve a request: ${describeError(error)}`);
  const look = () => void looks.request().catch(report);

  await makeDirectory(folder);
  const timer = setInterval(look, POLL_MS).unref();
  look();
  return () => {
    clearInterval(timer);
    return looks.idle().then(() => Promise.all(underWay.values()));
  };
}
