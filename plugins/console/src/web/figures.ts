import { shape } from "./dom.ts";

const COMPACT = new Intl.NumberFormat("en", {
  notation: "compact",
  maximumSignificantDigits: 3,
});

export const compact = (value: number) => COMPACT.format(value);

export function duration(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  if (seconds < 120) return `${seconds} s`;
  return seconds < 7200 ? `${Math.floor(seconds / 60)} min` : `${Math.floor(seconds / 3600)} h`;
}

/** The last `seconds` of a series with a value for each second, from zero to its peak. */
export function chart(series: readonly number[], seconds: number): SVGElement {
  const values = series.slice(-seconds);
  const peak = Math.max(...values, 1);
  const left = seconds - values.length + 1;
  const points = values.map((value, index) => `${left + index},${(1 - value / peak).toFixed(3)}`).join(" ");
  return shape(
    "svg",
    { class: "chart", viewBox: `1 0 ${seconds - 1} 1`, preserveAspectRatio: "none", "aria-hidden": "true" },
    shape("polygon", { points: `${left},1 ${points} ${seconds},1` }),
    shape("polyline", { points }),
  );
}
