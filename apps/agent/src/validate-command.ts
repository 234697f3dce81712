import { formatProblem, listAgents, loadConfig } from "@millrace/core";
import type { ConfigFlags, ReadFile } from "./config-files.ts";
import { openConfig } from "./config-source.ts";
import { flowRows } from "./draw-flow.ts";
import type { SplitArguments } from "./java-arguments.ts";
import { findInstalledPlugins } from "./plugin-folders.ts";

export interface ValidateFlags extends ConfigFlags {
  readonly pluginsPath?: string;
  readonly strict?: boolean;
}

/** Checks one agent, or all that the config holds, and returns the exit code. */
export async function validate(flags: ValidateFlags, java: SplitArguments): Promise<number> {
  return validateFiles(await (await openConfig(flags)).read(), flags, java);
}

export async function validateFiles(
  files: readonly ReadFile[],
  flags: ValidateFlags,
  { system }: SplitArguments,
): Promise<number> {
  const options = { files, env: process.env, system };
  const registry = findInstalledPlugins(flags.pluginsPath);
  const agents = flags.name === undefined ? listAgents(options) : [flags.name];
  const counts = { error: 0, warning: 0 };
  const printed = new Set<string>();

  for (const agent of agents.length > 0 ? agents : [undefined]) {
    const { name, outline, problems } = await loadConfig({
      ...options,
      name: agent,
      registry,
      isCheck: true,
    });
    for (const problem of problems) {
      const line = formatProblem(problem);
      if (printed.has(line)) continue;
      printed.add(line);
      counts[problem.severity]++;
      console.log(line);
    }
    if (outline)
      console.log(
        `${problems.length > 0 ? "\n" : ""}agent ${name}\n${flowRows(outline)
          .map(({ text }) => `  ${text}\n`)
          .join("")}`,
      );
  }

  const isValid = counts.error === 0 && !(flags.strict && counts.warning > 0);
  const tally = Object.entries(counts).map(
    ([severity, count]) => `${count} ${severity}${count === 1 ? "" : "s"}`,
  );
  console.log(`${isValid ? "valid" : "not valid"}: ${tally.join(", ")}`);
  return isValid ? 0 : 1;
}
