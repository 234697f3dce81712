import { errorCode, type SourceContext } from "@millrace/core";
import { StreamPump } from "@millrace/lines";
import { pumpSettingsOf, commandLineOf, type Config } from "./config.ts";
import { ErrorOutput } from "./error-output.ts";
import { ProcessGroup } from "./process-group.ts";

/** How long the pipes may stay open once the group has ended: a process that left it may still hold them. */
const LAST_OUTPUT_MS = 500;

/**
 * Runs the command once, until it has exited and its output has ended, or the source stops. When this settles, its
 * processes are gone and their output is emitted. It throws if the command failed.
 */
export async function runCommand(config: Config, context: SourceContext): Promise<void> {
  const { signal, log } = context;
  const commandLine = commandLineOf(config);
  // Arguments may hold passwords, so messages name the program alone.
  const program = commandLine[0]!;
  const group = await ProcessGroup.start(commandLine, context.stateDirectory).catch((cause: unknown) => {
    const hint = errorCode(cause) === "ENOENT" ? ", which must be a path or on the agent's PATH" : "";
    throw new Error(`cannot run ${program}${hint}`, { cause });
  });
  const pump = new StreamPump(group.stdout, pumpSettingsOf(config), context);
  const logLine = config.logStdErr ? (line: string) => log.info(`stderr: ${line}`) : undefined;
  const errors = new ErrorOutput(group.stderr, config.charset, logLine);

  let exit, lastErrors;
  try {
    exit = await unlessAborted(
      pump.ended.then(() => group.exited),
      signal,
    );
  } finally {
    // A command that writes as it shuts down must not block on a full channel.
    void pump.drain(0);
    await group.end();
    await Promise.all([pump.drain(LAST_OUTPUT_MS), errors.drain(LAST_OUTPUT_MS)]);
    pump.close();
    group.stdout.destroy();
    group.stderr.destroy();
    lastErrors = errors.close();
  }
  if (!exit || exit.code === 0) return;
  const ending = exit.signal ? `was ended by ${exit.signal}` : `exited with code ${exit.code}`;
  throw new Error(`${program} ${ending}${lastErrors && `: ${lastErrors}`}`);
}

function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const giveUp = () => resolve(undefined);
    if (signal.aborted) giveUp();
    signal.addEventListener("abort", giveUp);
    void work.then(resolve, reject).finally(() => signal.removeEventListener("abort", giveUp));
  });
}
