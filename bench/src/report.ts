import { millrace } from "./contestants/millrace.ts";
import { faultsOf, type Results, type WorkloadResult } from "./results.ts";
import type { Target } from "./targets.ts";

export function renderReport(results: Results, targets: Target[]): string {
  return [
    "# Millrace benchmark",
    setup(results),
    ...results.workloads.flatMap((workload) => throughput(workload, results.timeLimitSeconds)),
    ...responsiveness(results),
    ...faults(results),
    "## Targets",
    table(
      ["Figure", "Target", "Millrace", "Verdict"],
      targets.map(({ name, comparison, limit, value, verdict }) => [
        name,
        `${comparison} ${Number(limit.toFixed(3))}`,
        format(value, 3),
        verdict,
      ]),
    ),
  ].join("\n\n");
}

function setup({ hardware, versions, input, runs, stolenPercent }: Results): string {
  const { cpu, cores, memoryGiB, system, fileSystem } = hardware;
  const programs = Object.entries(versions).map(([id, version]) => `${id} ${version}`);
  const storage = fileSystem === "tmpfs" ? "tmpfs, where a sync costs nothing (see --work-dir)" : fileSystem;
  return [
    `- Hardware: ${cpu}, ${cores} cores, ${memoryGiB} GiB, ${system}, ${storage}`,
    `- CPU time stolen by the hypervisor: ${format(stolenPercent, 1)}%`,
    `- Contestants: ${programs.join("; ")}`,
    `- Input: ${format(input.lines)} lines, mean ${format(input.bytes / input.lines)} bytes (${input.source})`,
    `- Median of ${runs} ${runs === 1 ? "run" : "runs"}. Events/s is first output to last; wall time is spawn to last output.`,
  ].join("\n");
}

function throughput(
  { id, title, lines, contestants, copy }: WorkloadResult,
  timeLimitSeconds: number,
): string[] {
  const ourRate = contestants[millrace.id]?.median("eventsPerSecond") ?? NaN;
  const rateCells = (rate: number, mark = "") => [format(rate) + mark, format(ourRate / rate, 2)];
  const rows = Object.entries(contestants).map(([contestant, series]) => [
    contestant,
    ...rateCells(series.median("eventsPerSecond"), series.cutOff ? " †" : ""),
    format(series.median("wallSeconds"), 2),
    format(series.median("cpuSecondsPerMillion"), 2),
    format(series.median("peakRssMiB")),
    format(series.median("stolenPercent")),
    series.faults.length > 0 ? "see Faults" : series.cutOff ? "exact so far" : "exact",
  ]);
  rows.push(
    [
      "file copy, final sync",
      ...rateCells(copy.median("eventsPerSecond")),
      format(copy.median("wallSeconds"), 2),
      format(copy.median("cpuSecondsPerMillion"), 2),
    ],
    ["file copy, before the sync", ...rateCells(copy.median("unsyncedEventsPerSecond"))],
  );
  const header = [
    "",
    "Events/s",
    "Millrace ÷ this",
    "Wall, s",
    "CPU s/million",
    "Peak RSS, MiB",
    "Stolen, %",
    "Output",
  ];
  const notes = Object.values(contestants).some((series) => series.cutOff)
    ? [`† Stopped at the time limit of ${timeLimitSeconds} s: the figures cover its output so far.`]
    : [];
  return [`## ${id}: ${title} (${format(lines)} lines)`, table(header, rows), ...notes];
}

function responsiveness({ startup, quiet }: Results): string[] {
  const rows = Object.keys({ ...startup, ...quiet }).map((id) => [
    id,
    format(startup[id]?.median("firstOutputSeconds"), 3),
    format(quiet[id]?.median("idleRssMiB"), 1),
    format(quiet[id]?.median("idleCpuPercent"), 1),
    format(quiet[id]?.median("medianLatencyMs"), 1),
    format(quiet[id]?.median("p99LatencyMs"), 1),
    format(quiet[id]?.median("samples")),
  ]);
  const header = ["", "First output, s", "Idle RSS, MiB", "Idle CPU, %", "Median, ms", "p99, ms", "Samples"];
  return rows.length > 0 ? ["## Start-up, idling and latency", table(header, rows)] : [];
}

function faults(results: Results): string[] {
  const items = Object.keys(results.versions).flatMap((id) =>
    faultsOf(results, id).map((fault) => `- ${id}, ${fault.trim().replaceAll("\n", "\n  ")}`),
  );
  return items.length > 0 ? ["## Faults", items.join("\n")] : [];
}

function format(value: number | undefined, digits = 0): string {
  if (value === undefined || !Number.isFinite(value)) return "–";
  return value.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

/** The first column is set left and the others right. */
function table(header: string[], rows: string[][]): string {
  const widths = header.map((_, column) =>
    Math.max(...[header, ...rows].map((row) => row[column]?.length ?? 0)),
  );
  const rule = widths.map((width, column) => (column === 0 ? "-" : ":").padStart(width, "-"));
  return [header, rule, ...rows]
    .map((row) =>
      widths.map((width, column) => (row[column] ?? "")[column === 0 ? "padEnd" : "padStart"](width)),
    )
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
}
