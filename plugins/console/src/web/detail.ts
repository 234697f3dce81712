import type { ComponentView } from "@millrace/core";
import { byId, element, fill } from "./dom.ts";
import { chart, compact } from "./figures.ts";

const CHART_SECONDS = 120;

/** The selected component's last error, history and counters. */
export function drawDetail({
  kind,
  name,
  type,
  lastError,
  history,
  counters,
  unreadBytes = {},
}: ComponentView): void {
  fill(byId("detail-title"), `${kind} ${name} `, element("span", "muted", type));
  fill(
    byId("last-error"),
    lastError && `Last error, at ${new Date(lastError.time).toLocaleString()}: ${lastError.message}`,
  );
  fill(
    byId("charts"),
    figure("Events a second", history.rates),
    kind === "channel" && figure("Queued events", history.sizes),
  );
  const unread = Object.entries(unreadBytes).map(
    ([input, bytes]) => [`Unread bytes in ${input}`, bytes] as const,
  );
  const rows = [
    ...unread,
    ...Object.entries(counters).filter(([counter]) => !/^(Start|Stop)Time$/.test(counter)),
  ];
  fill(
    byId("counters"),
    ...rows.map(([label, value]) =>
      element("div", "", element("dt", "", label), element("dd", "", value.toLocaleString())),
    ),
  );
}

function figure(title: string, series: readonly number[]): HTMLElement {
  const peak = `peak ${compact(Math.max(0, ...series))}`;
  const caption = element(
    "figcaption",
    "",
    element("span", "", `${title}, last 2 min`),
    element("span", "", peak),
  );
  return element("figure", "", caption, chart(series, CHART_SECONDS));
}
