import { once } from "node:events";
import { describeError, sleep, type FlowView } from "@millrace/core";
import { AdminClient } from "./admin/client.ts";
import { drawTop, wrap } from "./draw-top.ts";
import { printable } from "./event-view.ts";
import type { StateFlags } from "./find-agent.ts";
import type { SplitArguments } from "./java-arguments.ts";

const REFRESH_MS = 1000;
const QUIT_KEYS = ["q", "Q", "\x03"];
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
    stdin.setRawMode(true).on("data", (keys) => QUIT_KEYS.some((key) => keys.includes(key)) && quit.abort());

  let latest: FlowView | string = flow;
  function draw(): void {
    const lines = typeof latest === "string" ? wrap(latest, screen().columns) : drawTop(latest, screen());
    const shown = lines.slice(0, (stdout.rows || Infinity) - 1);
    const hidden = lines.length - shown.length;
    shown.push(hidden > 0 ? `${hidden} more lines, which --once shows; q quits` : "q quits");
    stdout.write(HOME + shown.map((line) => CLEAR_LINE + line).join("\r\n") + CLEAR_BELOW);
  }
  async function refresh(): Promise<void> {
    while (!quit.signal.aborted) {
      draw();
      await sleep(REFRESH_MS, quit.signal);
      latest = await client.flow().catch((error: unknown) => printable(describeError(error)));
    }
  }
  stdout.on("resize", draw).write(ENTER);
  try {
    // An agent that does not answer must not hold the terminal.
    await Promise.race([once(quit.signal, "abort"), refresh()]);
  } finally {
    stdout.off("resize", draw).write(LEAVE);
  }
  return 0;
}
