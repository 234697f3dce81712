import { styleText } from "node:util";
import type { ComponentView, FlowView } from "@millrace/core";
import { flowRows } from "./draw-flow.ts";
import { printable } from "./event-view.ts";

const SPARKS = "▁▂▃▄▅▆▇█";
const SPARK_SECONDS = 15;
const BAR_CELLS = 10;
const HISTORY_COLUMN = 3;
const LEAST_LABEL = 20;
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export interface Screen {
  readonly columns: number;
  readonly hasColours: boolean;
}

/** What is wrong with an agent, and then its flow as a tree, with each component's figures. */
export function drawTop({ agent, outline, components }: FlowView, { columns, hasColours }: Screen): string[] {
  const paint = (colour: "red" | "green" | "dim", text: string) =>
    hasColours ? styleText(colour, text) : text;
  const faults = components.filter(({ fault }) => fault).reverse();
  const rows = flowRows(outline).flatMap(({ kind, name, text }) => {
    const view = components.find((component) => component.kind === kind && component.name === name);
    return view ? [{ view, cells: [printable(text), ...cellsOf(view)] }] : [];
  });
  const [heading, ...lines] = fit(
    [["", "STATE", "EVENTS/S", "LAST 15 S", "WAITING"], ...rows.map(({ cells }) => cells)],
    columns,
  );
  const deadLetters = components.find(({ kind }) => kind === "store")?.counters["EventCount"] ?? 0;
  return [
    `agent ${printable(agent)}: ${faults.length > 0 ? paint("red", "NOT HEALTHY") : paint("green", "healthy")}`,
    ...faults
      .flatMap(({ kind, name, fault }) => wrap(printable(`✖ ${kind} ${name}: ${fault}`), columns))
      .map((line) => paint("red", line)),
    "",
    paint("dim", heading!),
    ...lines.map((line, index) => (rows[index]!.view.fault ? paint("red", line) : line)),
    ...(deadLetters > 0
      ? ["", ...wrap(`${deadLetters} dead letters; see millrace dead-letters list`, columns)]
      : []),
  ];
}

function cellsOf(view: ComponentView): string[] {
  const rates = view.history.rates.slice(-SPARK_SECONDS);
  const peak = Math.max(...rates, Number.MIN_VALUE);
  return [
    view.fault && (view.state === "running" || view.state === "full") ? "stuck" : view.state,
    COMPACT.format(rates.at(-1) ?? 0),
    rates.map((rate) => SPARKS[Math.ceil((rate / peak) * (SPARKS.length - 1))]).join(""),
    waitingIn(view),
  ];
}

function waitingIn({ counters, waits, unreadBytes = {} }: ComponentView): string {
  const unread = Object.values(unreadBytes).reduce((sum, bytes) => sum + bytes, 0);
  if (!waits) return unread > 0 ? `${COMPACT.format(unread)} bytes unread` : "";
  const {
    ChannelSize: size = 0,
    ChannelCapacity: capacity = 0,
    ChannelFillPercentage: percent = 0,
  } = counters;
  const bar = "█".repeat(Math.min(BAR_CELLS, Math.ceil((percent * BAR_CELLS) / 100))).padEnd(BAR_CELLS, "░");
  const age = waits.oldestMs >= 1000 ? `, oldest ${Math.floor(waits.oldestMs / 1000)} s` : "";
  return `${bar} ${COMPACT.format(size)} of ${COMPACT.format(capacity)}${age}`;
}

/** On a narrow screen the history goes first, then the ends of the labels, and then the ends of the lines. */
function fit(table: readonly (readonly string[])[], columns: number): string[] {
  const excessOf = (rows: typeof table) => Math.max(...align(rows).map(({ length }) => length)) - columns;
  if (excessOf(table) <= 0) return align(table);
  const rows = table.map((cells) => cells.toSpliced(HISTORY_COLUMN, 1));
  const widest = Math.max(...rows.map(([label]) => label!.length));
  const room = Math.max(LEAST_LABEL, widest - excessOf(rows));
  return align(rows.map((cells) => cells.with(0, clip(cells[0]!, room)))).map((line) => clip(line, columns));
}

function clip(text: string, columns: number): string {
  return text.length <= columns ? text : `${text.slice(0, columns - 1)}…`;
}

function align(rows: readonly (readonly string[])[]): string[] {
  const widthOf = (column: number) => Math.max(...rows.map((cells) => cells[column]!.length));
  return rows.map((cells) =>
    cells
      .map((cell, column) => cell.padEnd(widthOf(column)))
      .join("  ")
      .trimEnd(),
  );
}

export function wrap(text: string, columns: number): string[] {
  return text.length <= columns ? [text] : [text.slice(0, columns), ...wrap(text.slice(columns), columns)];
}
