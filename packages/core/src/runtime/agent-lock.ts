import { join } from "node:path";
import { lockFile, makeDirectory, type Lock } from "@millrace/segment-log";
import { errorCode } from "../plugin/errors.ts";

/** Takes an agent's state directory. Throws an error with the code `ELOCKED` if an agent is running with it. */
export async function lockAgent(stateDirectory: string): Promise<Lock> {
  await makeDirectory(stateDirectory);
  return lockFile(join(stateDirectory, "agent.lock")).catch((error: unknown) => {
    if (errorCode(error) === "ELOCKED")
      (error as Error).message = `another agent is running with the state directory ${stateDirectory}`;
    throw error;
  });
}
