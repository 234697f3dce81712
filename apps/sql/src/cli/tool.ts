import { describeError } from "@millrace/core";
import { Session } from "../session.ts";
import type { Arguments } from "./arguments.ts";
import type { Flags } from "./flags.ts";

export interface Tool {
  readonly name: string;
  readonly flags: Flags;
  /** What follows `--` is another tool's command line. For the rest, it is the connector's flags. */
  readonly takesCommand?: boolean;
  /** Throws if the flags cannot work together. It does no I/O, and comes before `run` and before a job is saved. */
  check?(args: Arguments): void;
  /** What it throws is shown to the user, and the exit code is 1. */
  run(args: Arguments, session: Session, job?: JobState): Promise<void>;
}

/** Given to a tool that runs as a saved job. */
export interface JobState {
  readonly id: string;
  /** Durably makes this the `--last-value` of the next run. */
  saveLastValue(value: string): Promise<void>;
}

/** Runs a tool in a session of its own. The error that it throws holds no password. */
export async function runTool(tool: Tool, args: Arguments, job?: JobState): Promise<void> {
  tool.check?.(args);
  const session = await Session.start(args);
  try {
    await tool.run(args, session, job);
  } catch (error) {
    throw new Error(session.withoutPassword(describeError(error)));
  } finally {
    await session.close();
  }
}
