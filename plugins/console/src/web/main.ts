import type { FlowView } from "@millrace/core";
import { get } from "./api.ts";
import { DeadLetters } from "./dead-letters.ts";
import { drawDetail } from "./detail.ts";
import { byId, element, fill } from "./dom.ts";
import { Graph, keyOf } from "./graph.ts";
import { Sample } from "./sample.ts";

const REFRESH_MS = 1000;

const main = document.querySelector("main")!;
const sample = new Sample();
const deadLetters = new DeadLetters();
const graph = new Graph(byId("flow"), (key) => {
  selected = key;
  if (latest) draw(latest);
});
let selected: string | undefined;
let latest: FlowView | undefined;

function draw(flow: FlowView): void {
  const { agent, components } = (latest = flow);
  const faulty = components.filter(({ fault }) => fault).reverse();
  const shown = components.filter(({ kind }) => kind !== "store");
  const view =
    shown.find((each) => keyOf(each) === selected) ?? shown.findLast(({ fault }) => fault) ?? shown[0];
  selected = view && keyOf(view);
  main.hidden = false;
  main.classList.remove("stale");
  fill(byId("agent"), agent);
  drawHealth(
    faulty.length > 0 ? "Not healthy" : "Healthy",
    faulty.map((each) => element("li", "", element("b", "", keyOf(each)), `: ${each.fault}`)),
  );
  graph.draw(flow, selected);
  deadLetters.update(components.find(({ kind }) => kind === "store")?.counters["EventCount"] ?? 0);
  if (!view) return;
  drawDetail(view);
  sample.follow(view);
}

function drawHealth(verdict: string, faults: HTMLElement[]): void {
  fill(byId("health"), verdict).className = `pill ${faults.length > 0 ? "bad" : "good"}`;
  fill(byId("faults"), ...faults);
  document.title = [verdict, latest?.agent, "Millrace"].filter(Boolean).join(" · ");
}

for (;;) {
  try {
    if (document.hidden) sample.stop();
    else draw(await get<FlowView>("flow"));
  } catch (error) {
    main.classList.add("stale");
    drawHealth("Not connected", [element("li", "", (error as Error).message)]);
  }
  await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
}
