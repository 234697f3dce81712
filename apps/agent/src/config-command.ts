import { createLogger, listAgents, replaceFile } from "@millrace/core";
import { ConfigFiles } from "./config-files.ts";
import { openProvider, ProvidedConfig } from "./config-provided.ts";
import type { ProviderFlags } from "./config-source.ts";
import type { SplitArguments } from "./java-arguments.ts";
import { createLogWriter } from "./log-output.ts";
import { validateFiles } from "./validate-command.ts";

export interface ConfigCommandFlags extends ProviderFlags {
  readonly strict?: boolean;
  readonly output?: string;
}

const log = createLogger(createLogWriter({ level: "warn", format: "text" }), "config");

/** Stores a file as an agent's config, if it is valid. */
export async function pushConfig(flags: ConfigCommandFlags, java: SplitArguments): Promise<void> {
  const [file, other] = await new ConfigFiles(flags).read();
  if (other) throw new Error("give one file: a provider holds one config for each agent");
  const files = [file!];
  const [name, ...others] = flags.name
    ? [flags.name]
    : listAgents({ files, env: process.env, system: java.system });
  if (others.length > 0) throw new Error(`choose the agent with -n: ${[name, ...others].join(", ")}`);
  const provider = await openProvider(flags, log);
  try {
    if (!provider.write) throw new Error(`the config provider ${flags.confProvider} cannot write`);
    if ((await validateFiles(files, { ...flags, ...(name && { name }) }, java)) !== 0)
      throw new Error("nothing was pushed");
    const place = provider.placeOf(name!);
    const stored = await provider.read(name!);
    if (stored && file!.content.equals(stored)) return console.log(`${place} has this config already`);
    await provider.write(name!, file!.content).catch((cause: unknown) => {
      throw new Error(`cannot write the config ${place}`, { cause });
    });
    console.log(`pushed ${file!.name} to ${place}`);
  } finally {
    await provider.close();
  }
}

/** Prints an agent's config as it is stored, or saves it to a file if it is valid. */
export async function pullConfig(
  flags: ConfigCommandFlags & { name: string },
  java: SplitArguments,
): Promise<void> {
  const provider = await openProvider(flags, log);
  try {
    const files = await new ProvidedConfig(provider, flags.name, flags).read();
    const { name, content } = files[0]!;
    if (flags.output === undefined) return void process.stdout.write(content);
    if ((await validateFiles(files, flags, java)) !== 0)
      throw new Error(`${flags.output} was not written; without -o the config is printed as it is`);
    await replaceFile(flags.output, content, 0o600);
    console.log(`pulled ${name} to ${flags.output}`);
  } finally {
    await provider.close();
  }
}
