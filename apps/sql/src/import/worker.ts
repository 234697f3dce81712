// A thread that serves the calls of its lanes.

import { parentPort, workerData } from "node:worker_threads";
import { describeError } from "@millrace/core";
import { Session, type SessionSettings } from "../session.ts";
import { Copier, type Lane } from "./copier.ts";

export interface Call {
  readonly lane: number;
  readonly method: keyof Lane;
  readonly argument?: unknown;
}

/** A lane has one call under way at most. */
export interface Answer {
  readonly lane: number;
  readonly result?: unknown;
  readonly error?: string;
}

const port = parentPort!;
const session = new Session(workerData as SessionSettings);
const lanes: Lane[] = [];
const pending = new Set<Promise<unknown>>();

port.on("message", (call: Call | "stop") => {
  if (call === "stop") return void stop();
  const { lane, method, argument } = call;
  const answered = (lanes[lane] ??= new Copier(session))[method](argument as never).then(
    (result) => port.postMessage({ lane, result } satisfies Answer),
    (error: unknown) => port.postMessage({ lane, error: describeError(error) } satisfies Answer),
  );
  pending.add(answered);
  void answered.finally(() => pending.delete(answered));
});

async function stop(): Promise<void> {
  await session.disconnect(Promise.all(pending));
  await session.close();
  process.exit();
}
