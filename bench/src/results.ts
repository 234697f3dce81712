import type { Hardware } from "./hardware.ts";
import type { CopyFigure, QuietFigure, Run, StartupFigure, ThroughputFigure } from "./measure.ts";
import { median } from "./statistics.ts";

/** One contestant's runs of one measurement. */
export class Series<Figure extends string> {
  readonly runs: Run<Figure>[] = [];
  /** Wrong outputs, and runs that failed to give figures. */
  readonly faults: string[] = [];

  add(run: Run<Figure>): void {
    this.runs.push(run);
    if (run.fault) this.faults.push(run.fault);
  }

  get cutOff(): boolean {
    return this.runs.some((run) => run.cutOff);
  }

  /** NaN if no run gave this figure. */
  median(figure: Figure): number {
    return median(this.runs.map((run) => run.figures[figure]));
  }

  toJSON() {
    const figures = Object.keys(this.runs[0]?.figures ?? {}) as Figure[];
    const medians = Object.fromEntries(figures.map((figure) => [figure, this.median(figure)]));
    return { medians, cutOff: this.cutOff, faults: this.faults, runs: this.runs };
  }
}

/** By contestant id. */
export type Field<Figure extends string> = Record<string, Series<Figure>>;

export interface WorkloadResult {
  id: string;
  title: string;
  targetRatio: number;
  baseline: string | undefined;
  lines: number;
  /** How many processes a contestant's CPU time and memory are the sum of. */
  processes: number;
  contestants: Field<ThroughputFigure>;
  copy: Series<CopyFigure>;
}

export interface Results {
  hardware: Hardware;
  versions: Record<string, string>;
  input: { source: string; lines: number; bytes: number };
  runs: number;
  timeLimitSeconds: number;
  workloads: WorkloadResult[];
  startup: Field<StartupFigure>;
  quiet: Field<QuietFigure>;
  /** Of all CPU time during the whole benchmark. */
  stolenPercent: number;
}

/** Every fault of one contestant, each after the name of the measurement that showed it. */
export function faultsOf({ workloads, startup, quiet }: Results, contestant: string): string[] {
  const fields = { ...Object.fromEntries(workloads.map((w) => [w.id, w.contestants])), startup, quiet };
  return Object.entries(fields).flatMap(([name, field]) =>
    [...new Set(field[contestant]?.faults)].map((fault) => `${name}: ${fault}`),
  );
}
