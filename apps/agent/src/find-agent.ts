import { existsSync } from "node:fs";
import { listAgents } from "@millrace/core";
import { openConfig, type ProviderFlags } from "./config-source.ts";
import type { SplitArguments } from "./java-arguments.ts";
import { findState } from "./state-directory.ts";

export interface StateFlags extends ProviderFlags {
  readonly stateDir?: string;
}

/** The state directory of the agent that these flags would run. */
export async function findAgentState(flags: StateFlags, { system }: SplitArguments): Promise<string> {
  const config = await openConfig(flags);
  const [name, ...others] =
    flags.name === undefined
      ? listAgents({ files: await config.read(), env: process.env, system })
      : [flags.name];
  if (name === undefined || others.length > 0) throw new Error("choose the agent with -n");
  const { directory } = await findState(flags.stateDir, name, config.identity);
  if (!existsSync(directory))
    throw new Error(
      `there is no state in ${directory}; give the same -f, -n and --state-dir as the agent has`,
    );
  return directory;
}
