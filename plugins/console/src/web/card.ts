import type { ComponentView } from "@millrace/core";
import { element, fill, type Child } from "./dom.ts";
import { chart, compact, duration } from "./figures.ts";

const NEAR_FULL_PERCENT = 80;

/** Draws one component of the graph. `note` says how it is wired, such as its interceptors. */
export function drawCard(card: HTMLElement, view: ComponentView, note: string): void {
  const { name, type, state, fault, history, unreadBytes = {} } = view;
  const unread = Object.values(unreadBytes).reduce((sum, bytes) => sum + bytes, 0);
  const isStuck = fault && (state === "running" || state === "full");
  card.classList.toggle("faulty", Boolean(fault));
  fill(
    card,
    element("span", "", element("b", "", name), " ", element("span", "muted", type)),
    element("span", `state ${state}`, `${fault ? "✖" : "●"} ${isStuck ? "stuck" : state}`),
    element("span", "rate", element("b", "", compact(history.rates.at(-1) ?? 0)), " events/s"),
    chart(history.rates, 30),
    ...occupancyOf(view),
    unread > 0 && element("span", "wide muted", `${compact(unread)} bytes unread`),
    note && element("span", "wide muted", note),
    fault && element("span", "wide fault", fault),
  );
}

function occupancyOf({ waits, counters }: ComponentView): Child[] {
  if (!waits) return [];
  const {
    ChannelSize: size = 0,
    ChannelCapacity: capacity = 0,
    ChannelFillPercentage: percent = 0,
  } = counters;
  const bar = element("span", `wide fill ${percent >= NEAR_FULL_PERCENT ? "near-full" : ""}`);
  bar.style.setProperty("--fill", `${percent}%`);
  const age = waits.oldestMs >= 1000 ? `, the oldest for ${duration(waits.oldestMs)}` : "";
  return [bar, element("span", "wide muted", `${compact(size)} of ${compact(capacity)} queued${age}`)];
}
