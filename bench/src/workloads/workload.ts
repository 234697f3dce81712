export type Settings = Record<string, string | number>;

/** The paths that one agent process works with. */
export interface Place {
  inputFile: string;
  outputDir: string;
  /** This process's own directory, for its config, positions and buffers. */
  stateDir: string;
}

/** One stage of a pipeline in each config language. A contestant sits out if a stage lacks its language. */
export interface Stage {
  /** Keys below the agent's name, for source `s`, channel `c` and sink `k`. */
  flume: Settings;
  /** What tuned Flume adds. Millrace never gets these. */
  flumeTuning?: Settings;
  fluentBit?: Partial<Record<"SERVICE" | "INPUT" | "FILTER" | "OUTPUT", Settings>>;
  rsyslog?: Partial<Record<"module" | "input" | "ruleset" | "action", Settings>>;
}

export type Pipeline = (place: Place) => Stage[];

export interface Workload {
  id: string;
  title: string;
  /** One pipeline per process, in starting order. Their CPU time and memory are added up. */
  agents: Pipeline[];
  /** The output for one input line, both with their line ends: "" if it is dropped. Keeps the sequence number. */
  expect: (line: string) => string;
  /** How many times the fastest peer's rate Millrace must reach. */
  targetRatio: number;
}
