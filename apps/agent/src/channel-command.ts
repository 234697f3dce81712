import { describeError, errorCode, type Batch, type Event, type Logger } from "@millrace/core";
import { findPlaces } from "./channel-places.ts";
import { viewFlume, viewOwn, type ChannelView } from "./channel-views.ts";
import { findInstalledPlugins } from "./plugin-folders.ts";
import { bodyAsJson, print } from "./print.ts";

const EXIT = { sound: 0, damaged: 1, unreadable: 2 };
const LINE_FEED = 0x0a;

export type ChannelAction = "inspect" | "verify" | "dump";

export interface ChannelFlags {
  readonly json?: boolean;
  readonly raw?: boolean;
  readonly limit?: number;
  readonly pluginsPath?: string;
}

interface Found {
  readonly directories: readonly string[];
  open(log: Logger): Promise<ChannelView>;
}

/** Reads the channels in or below these directories, and changes nothing. Returns the exit code. */
export async function runChannel(
  action: ChannelAction,
  directories: readonly string[],
  flags: ChannelFlags,
): Promise<number> {
  try {
    const found = await findChannels(directories, flags);
    return await (action === "dump" ? dump(found, flags) : report(found, action, flags));
  } catch (error) {
    if (errorCode(error) === "EPIPE") return EXIT.sound;
    console.error(`millrace: ${describeError(error)}`);
    return EXIT.unreadable;
  }
}

async function findChannels(directories: readonly string[], { pluginsPath }: ChannelFlags): Promise<Found[]> {
  const { own, flume } = await findPlaces(directories);
  const found: Found[] = own.map((place) => ({ ...place, open: (log) => viewOwn(place, log) }));
  if (flume) {
    const open = (log: Logger) => viewFlume(flume, findInstalledPlugins(pluginsPath), log);
    found.push({ directories: flume.dataDirs, open });
  }
  if (found.length > 0) return found;
  throw new Error(
    `there is no channel in ${directories.join(", ")}; give its dataDirs, or the state directory of its agent`,
  );
}

async function report(
  found: readonly Found[],
  action: ChannelAction,
  { json }: ChannelFlags,
): Promise<number> {
  const reports: Record<string, unknown>[] = [];
  let code = EXIT.sound;
  for (const channel of found) {
    const [warnings, problems]: [string[], string[]] = [[], []];
    let facts: Record<string, unknown> = { directories: channel.directories };
    try {
      const view = await channel.open(
        loggerTo(
          (line) => warnings.push(line),
          (line) => problems.push(line),
        ),
      );
      facts = view.summary;
      if (action === "verify") {
        const { whole, lost } = await view.verify();
        if (lost > 0) problems.push(`${lost} pending events are damaged or missing`);
        facts = { ...facts, wholeEvents: whole, lostEvents: lost, ok: problems.length === 0 };
      }
    } catch (error) {
      problems.push(describeError(error));
      if (action === "verify") facts = { ...facts, ok: false };
      code = EXIT.unreadable;
    }
    if (problems.length > 0) code = Math.max(code, EXIT.damaged);
    reports.push({ ...facts, warnings, problems });
  }
  await print(json ? JSON.stringify({ channels: reports }, null, 2) : reports.map(asText).join("\n\n"));
  return code;
}

function asText(facts: Record<string, unknown>): string {
  const lines = Object.entries(facts).flatMap(([key, value]) => {
    const label = key.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`).padEnd(16);
    return [value]
      .flat()
      .map(
        (item) => label + (typeof item === "string" ? item : item === null ? "none" : JSON.stringify(item)),
      );
  });
  return lines.join("\n");
}

async function dump(found: readonly Found[], { raw, limit = Infinity }: ChannelFlags): Promise<number> {
  // One channel's own events and those that Flume left in its directories go together, its own first.
  const distinct = found.filter(({ directories }, index) =>
    found.slice(0, index).every((earlier) => !earlier.directories.includes(directories[0]!)),
  );
  if (distinct.length > 1) {
    const choices = distinct.map(({ directories }) => `\n  ${directories.join(" ")}`);
    throw new Error(`there are several channels; give one of these:${choices.join("")}`);
  }
  let code = EXIT.sound;
  const warn = (line: string) => console.error(`millrace: ${line}`);
  const log = loggerTo(warn, (line) => ((code = EXIT.damaged), warn(line)));
  for (const channel of found) {
    for await (const whole of (await channel.open(log)).batches()) {
      const batch = whole.slice(0, limit);
      await print(raw ? bodiesOf(batch) : Array.from(batch, eventAsJson).join("\n"));
      if ((limit -= batch.length) === 0) return code;
    }
  }
  return code;
}

function eventAsJson({ headers, body }: Event): string {
  return JSON.stringify({ headers, ...bodyAsJson(body) });
}

function bodiesOf({ bodies, bytes, length }: Batch): Buffer {
  const lines = Buffer.alloc(bytes + length - 1, LINE_FEED);
  for (let row = 0, at = 0; row < length; row++) at = bodies.copy(row, lines, at) + 1;
  return lines;
}

function loggerTo(warn: (line: string) => void, error: (line: string) => void): Logger {
  return { debug() {}, info() {}, warn, error };
}
