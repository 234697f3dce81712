import { flumeTuned, flumeUntuned } from "./contestants/flume.ts";
import { millrace } from "./contestants/millrace.ts";
import type { Field, Results } from "./results.ts";

const COMPARISONS = {
  "at least": (value: number, limit: number) => value >= limit,
  "at most": (value: number, limit: number) => value <= limit,
  under: (value: number, limit: number) => value < limit,
};

export interface Target {
  name: string;
  comparison: keyof typeof COMPARISONS;
  limit: number;
  value: number;
  verdict: "met" | "missed" | "not measured";
}

/** Millrace's standing against each target. No figure from a faulty run of Millrace meets one. */
export function judgeTargets({ workloads, startup, quiet }: Results): Target[] {
  const throughput = workloads.flatMap(({ id, contestants, targetRatio, baseline, processes }) => {
    const peers = Object.keys(contestants).filter((contestant) => contestant !== millrace.id);
    const baselineField = workloads.find((workload) => workload.id === baseline)?.contestants ?? {};
    const [rival, rate] =
      baseline === undefined
        ? ["the fastest peer", best(Math.max, contestants, peers, "eventsPerSecond")]
        : [baseline, best(Math.max, baselineField, [millrace.id], "eventsPerSecond")];
    const judge = judgeIn(contestants);
    return [
      judge(`${id} rate ÷ ${rival}'s`, "eventsPerSecond", "at least", targetRatio, rate),
      judge(`${id} peak RSS, MiB`, "peakRssMiB", "at most", 128 * processes),
    ];
  });
  const flumeStart = best(Math.min, startup, [flumeTuned.id, flumeUntuned.id], "firstOutputSeconds");
  return [
    ...throughput,
    judgeIn(startup)("Time to first output ÷ Flume's", "firstOutputSeconds", "at most", 1 / 3, flumeStart),
    judgeIn(quiet)("Idle RSS, MiB", "idleRssMiB", "at most", 70),
    judgeIn(quiet)("Idle CPU, %", "idleCpuPercent", "under", 0.5),
    judgeIn(quiet)("Median latency, ms", "medianLatencyMs", "under", 10),
  ];
}

function judgeIn<Figure extends string>(field: Field<Figure>) {
  const ours = field[millrace.id];
  return (
    name: string,
    figure: Figure,
    comparison: Target["comparison"],
    limit: number,
    unit = 1,
  ): Target => {
    const value = (ours?.median(figure) ?? NaN) / unit;
    const target = { name, comparison, limit, value };
    if (ours?.faults.length) return { ...target, verdict: "missed" };
    if (Number.isNaN(value)) return { ...target, verdict: "not measured" };
    return { ...target, verdict: COMPARISONS[comparison](value, limit) ? "met" : "missed" };
  };
}

/** NaN if none of these contestants ran, or one that ran has no figure: it might have been the best. */
function best<Figure extends string>(
  choose: (...values: number[]) => number,
  field: Field<Figure>,
  ids: string[],
  figure: Figure,
): number {
  const values = ids.flatMap((id) => field[id]?.median(figure) ?? []);
  return values.length > 0 ? choose(...values) : NaN;
}
