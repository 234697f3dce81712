import { field, z } from "@millrace/core";
import { charsetNamed, pumpFields, type PumpSettings } from "@millrace/lines";

const FOLLOWS_A_FILE = /(^|[\s/;&|(])tail(f\s|\s([^|;&]*\s)?(-\w*[fF]|--follow))/;
const SHELL_SYNTAX = /(^|\s)(\|\|?|&&|;|<|\d?>\S*)(\s|$)/;

const textField = () => field.text().regex(/\S/, "must not be empty");
const words = (text: string) => text.trim().split(/\s+/);

export const config = z.object({
  command: textField().describe(
    "The command. Without `shell` it is split at blanks, and quotes mean nothing.",
  ),
  shell: textField().optional().describe("A shell that is handed the whole command, such as `/bin/sh -c`."),
  restart: field.boolean().default(false).describe("Run the command again whenever it ends."),
  restartThrottle: field
    .integer({ min: 0, max: 2 ** 31 - 1 })
    .default(10_000)
    .describe("Milliseconds to wait before that."),
  logStdErr: field.boolean().default(true).describe("Copy the command's standard error to the agent's log."),
  ...pumpFields(),
  outputCharset: field
    .parsed({ syntax: "word", shape: "charset" }, charsetNamed)
    .optional()
    .describe("The charset of the events' bodies. By default `charset`, as in Flume."),
  batchSize: field.ignored("It emits whatever the command has written."),
  batchTimeout: field.ignored("A line is emitted as soon as it is read."),
});

export type Config = z.output<typeof config>;

/** The program and its arguments. */
export function commandLineOf({ command, shell }: Config): string[] {
  return shell === undefined ? words(command) : [...words(shell), command];
}

export function advise({ command, shell }: Config): Record<string, string | undefined> {
  return {
    command: FOLLOWS_A_FILE.test(command)
      ? "follows a file with tail, which loses or repeats lines at each restart; a source of type taildir does neither"
      : undefined,
    shell:
      shell === undefined && SHELL_SYNTAX.test(command)
        ? "is not set, so the command's pipe or redirection is passed to it as an argument; set it to /bin/sh -c"
        : undefined,
  };
}

export function pumpSettingsOf(settings: Config): PumpSettings {
  return { ...settings, outputCharset: settings.outputCharset ?? settings.charset };
}
