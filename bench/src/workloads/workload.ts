import type { ClientProtocolName } from "../clients/protocols.ts";
import type { Feed } from "../feeds.ts";

export type Settings = Record<string, string | number>;

/** The paths and the port that one agent process works with. */
export interface Place {
  inputFile: string;
  outputDir: string;
  /** This process's own directory, for its config, positions and buffers. */
  stateDir: string;
  /** Free on 127.0.0.1, and the same for all processes of a run. */
  port: number;
}

/** One stage of a pipeline in each config language. A contestant sits out if a stage lacks its language. */
export interface Stage {
  /** Keys below the agent's name, for source `s`, channel `c` and sink `k`. */
  flume: Settings;
  /** What tuned Flume adds. Millrace never gets these. */
  flumeTuning?: Settings;
  fluentBit?: Partial<Record<"SERVICE" | "INPUT" | "OUTPUT", Settings>> & {
    FILTER?: Settings[];
    PARSER?: Settings[];
  };
  rsyslog?: Partial<Record<"template" | "module" | "input" | "ruleset" | "action", Settings>> & {
    /** Statements to run before the action. */
    script?: string[];
  };
}

export type Language = "flume" | "fluentBit" | "rsyslog";

/** What becomes of one input line, both with their line ends: "" if it is dropped. Keeps the sequence number. */
export type Rewrite = (line: string) => string;

export type Pipeline = (place: Place) => Stage[];

export interface Workload {
  id: string;
  title: string;
  /** One pipeline per process. A second starts once the first listens. Their CPU time and memory are added up. */
  agents: Pipeline[];
  /** The one of `agents` that untuned Flume runs for every contestant. Its CPU time and memory do not count. */
  runByFlume?: Pipeline;
  /** Clients that send the input to the agent in batches, over connections that keep no order among them. */
  clients?: { protocol: ClientProtocolName; connections: number };
  /** Millrace has an admin listener, which is asked what an open console asks. */
  isWatched?: boolean;
  /** Fewer lines than asked for, where the protocol or Flume sets a slow pace. */
  maxLines?: number;
  /** How a line is presented to the first stage, if not as it is. */
  encode?: Rewrite;
  /** How the input reaches a source that does not read the file itself. */
  feed?: Feed;
  /** What Flume writes for a line, before `encode`, and so what Millrace must. */
  expect: Rewrite;
  /** For peers whose output has another format. */
  peersExpect?: Partial<Record<Exclude<Language, "flume">, Rewrite>>;
  /** How many times the rate of the fastest peer, or of the `baseline`, Millrace must reach. */
  targetRatio: number;
  /** A workload's id. Millrace then runs alone, against its own rate there. */
  baseline?: string;
}
