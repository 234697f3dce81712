export interface SplitArguments {
  /** What is left for the command's own parser. */
  readonly rest: string[];
  /** From `-Dname=value`. */
  readonly system: ReadonlyMap<string, string>;
  readonly jvmFlags: readonly string[];
}

/** Flume's parser takes its long options with one dash too, and has short ones of several letters. */
const RESPELLED = new Map([
  ...[
    "name",
    "conf",
    "conf-file",
    "conf-uri",
    "classpath",
    "no-reload-conf",
    "poll-interval",
    "plugins-path",
    "help",
    "host",
    "port",
    "rpcProps",
    "filename",
    "dirname",
    "headerFile",
  ].map((option) => [`-${option}`, `--${option}`] as const),
  ["-user", "--conf-user"],
  ["-pwd", "--conf-password"],
]);

/** Takes out what Flume's start script would have passed to Java, wherever it stands on the line. */
export function splitJavaArguments(all: readonly string[]): SplitArguments {
  const split = { rest: [] as string[], system: new Map<string, string>(), jvmFlags: [] as string[] };
  const queue = [...all];
  for (let argument; (argument = queue.shift()) !== undefined;) {
    if (argument.startsWith("-D")) {
      if (argument === "-D") argument += queue.shift() ?? "";
      // `-Dflume.root.logger=INFO, console` is often typed with a blank.
      while (/^[^-]/.test(queue[0] ?? "") && (argument.endsWith(",") || queue[0]!.startsWith(",")))
        argument += queue.shift();
      const [name = "", ...value] = argument.slice(2).split("=");
      split.system.set(name, value.join("="));
    } else if (/^-(X|agentlib|agentpath|javaagent)/.test(argument)) {
      split.jvmFlags.push(argument);
    } else {
      split.rest.push(RESPELLED.get(argument) ?? argument);
    }
  }
  return split;
}
