import type { LogWriter } from "../plugin/context.ts";
import { errorCode } from "../plugin/errors.ts";
import { lockAgent } from "../runtime/agent-lock.ts";
import { Monitor } from "../runtime/monitor.ts";
import { deadLetterDirectory } from "./letters.ts";
import { sendRequest, type Request } from "./requests.ts";
import { DeadLetterStore } from "./store.ts";

/**
 * Replays or purges dead letters from outside the agent, and returns how many. A purge is done whether or not the
 * agent runs. Undefined means that the request stands: the agent is stopped, or has not finished in `timeoutMs`.
 */
export async function changeDeadLetters(
  stateDirectory: string,
  request: Request,
  log: LogWriter,
  timeoutMs: number,
): Promise<{ count: number | undefined; isRunning: boolean }> {
  const directory = deadLetterDirectory(stateDirectory);
  const lock = await lockAgent(stateDirectory).catch((error: unknown) => {
    if (errorCode(error) !== "ELOCKED") throw error;
  });
  try {
    if (lock && request.action === "purge") {
      const monitor = new Monitor("store", "dead-letters", "dead-letters", log);
      const store = await DeadLetterStore.open({
        directory,
        maxBytes: Infinity,
        monitor,
        stopping: AbortSignal.abort(),
      });
      return { count: await store.purge(request.selection).finally(() => store.close()), isRunning: false };
    }
    const answer = await sendRequest(directory, request, lock ? 0 : timeoutMs);
    if (answer && "error" in answer) throw new Error(answer.error);
    return { count: answer?.count, isRunning: !lock };
  } finally {
    await lock?.release();
  }
}
