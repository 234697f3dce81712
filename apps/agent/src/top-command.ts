import { describeError, sleep } from "@millrace/core";
import { AdminClient } from "./admin/client.ts";
import { drawTop } from "./draw-top.ts";
import { printable } from "./event-view.ts";
import type { StateFlags } from "./find-agent.ts";
import type { SplitArguments } from "./java-arguments.ts";

const REFRESH_MS = 1000;
/** Another screen, with no cursor and no wrapping of long lines. */
const [ENTER, LEAVE] = ["\x1b[?1049h\x1b[?25l\x1b[?7l", "\x1b[?7h\x1b[?25h\x1b[?1049l"];
const [HOME, CLEAR_LINE, CLEAR_BELOW] = ["\x1b[H", "\x1b[2K", "\x1b[J"];

export interface TopFlags extends StateFlags {
  readonly once?: boolean;
}

/** Shows a running agent until `q` is pressed. Without a terminal it prints once, and returns 1 if there is a fault. */
export async function top(flags: TopFlags, java: SplitArguments): Promise<number> {
  const { stdin, stdout } = process;
  const client = await AdminClient.find(flags, java);
  const flow = await client.flow();
  const screen = () => ({
    columns: stdout.columns || Infinity,
    hasColours: stdout.isTTY && stdout.hasColors(),
  });
  if (flags.once || !stdout.isTTY) {
    console.log(drawTop(flow, screen()).join("\n"));
    return flow.components.some(({ fault }) => fault) ? 1 : 0;
  }

  const quit = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => quit.abort());
  if (stdin.isTTY)
    stdin.setRawMode(true).on("data", (keys) => ["q", "\x03"].includes(String(keys)) && quit.abort());
  stdout.write(ENTER);
  try {
    for (; !quit.signal.aborted; await sleep(REFRESH_MS, quit.signal)) {
      const lines = await client.flow().then(
        (latest) => drawTop(latest, screen()),
        (error: unknown) => [printable(describeError(error))],
      );
      const shown = [...lines, "", "q quits"].slice(0, stdout.rows || Infinity);
      stdout.write(HOME + shown.map((line) => CLEAR_LINE + line).join("\r\n") + CLEAR_BELOW);
    }
  } finally {
    stdout.write(LEAVE);
  }
  return 0;
}
