import type { ComponentView, FlowView, Outline } from "@millrace/core";
import { drawCard } from "./card.ts";
import { element, fill, shape } from "./dom.ts";

const COLUMNS = { source: "Sources", channel: "Channels", sink: "Sinks" };

export const keyOf = ({ kind, name }: Pick<ComponentView, "kind" | "name">) => `${kind} ${name}`;

/** The flow as a card for each component, and a line wherever events go from one to another. */
export class Graph {
  readonly #root: HTMLElement;
  readonly #onSelect: (key: string) => void;
  readonly #edges = shape("svg", { class: "edges", "aria-hidden": "true" });
  #cards = new Map<string, HTMLElement>();
  #flow: FlowView | undefined;

  constructor(root: HTMLElement, onSelect: (key: string) => void) {
    this.#root = root;
    this.#onSelect = onSelect;
    new ResizeObserver(() => this.#flow && this.#drawEdges(this.#flow)).observe(root);
  }

  draw(flow: FlowView, selected: string | undefined): void {
    const keysOf = (view: FlowView | undefined) => JSON.stringify(view?.components.map(keyOf));
    // Cards stay in place while the flow does, so that one keeps the keyboard's focus.
    if (keysOf(flow) !== keysOf(this.#flow)) this.#layOut(flow);
    this.#flow = flow;
    for (const view of flow.components) {
      const card = this.#cards.get(keyOf(view));
      card?.setAttribute("aria-pressed", String(keyOf(view) === selected));
      if (card) drawCard(card, view, noteOn(view, flow.outline));
    }
    this.#drawEdges(flow);
  }

  #layOut({ components }: FlowView): void {
    this.#cards = new Map();
    const cardOf = (view: ComponentView) => {
      const card = element("button", "card");
      card.addEventListener("click", () => this.#onSelect(keyOf(view)));
      this.#cards.set(keyOf(view), card);
      return card;
    };
    const columns = Object.entries(COLUMNS).map(([kind, title]) =>
      element(
        "div",
        "column",
        element("h2", "", title),
        ...components.filter((view) => view.kind === kind).map(cardOf),
      ),
    );
    this.#root.replaceChildren(this.#edges, ...columns);
  }

  #drawEdges({ outline, components }: FlowView): void {
    const views = new Map(components.map((view) => [keyOf(view), view]));
    const pairs = [
      ...outline.sources.flatMap(({ name, channels }) =>
        channels.map((to) => [`source ${name}`, `channel ${to}`]),
      ),
      ...outline.sinks.map(({ name, channel }) => [`channel ${channel}`, `sink ${name}`]),
    ];
    const paths = pairs.map(([fromKey = "", toKey = ""]) => {
      const [from, to] = [views.get(fromKey), views.get(toKey)];
      if (!from || !to) return undefined;
      const mover = to.kind === "sink" ? to : from;
      const state = to.fault ? "blocked" : mover.history.rates.at(-1) ? "flowing" : "";
      return shape("path", { class: state, d: this.#curve(fromKey, toKey) });
    });
    fill(this.#edges, ...paths);
  }

  /** From side to side, or where the columns are stacked, an arc down the left margin. */
  #curve(fromKey: string, toKey: string): string {
    const origin = this.#root.getBoundingClientRect();
    const placeOf = (key: string) => {
      const { left, right, top, height } = this.#cards.get(key)!.getBoundingClientRect();
      return { left: left - origin.left, right: right - origin.left, y: top + height / 2 - origin.top };
    };
    const [from, to] = [placeOf(fromKey), placeOf(toKey)];
    if (from.right > to.left)
      return `M${from.left},${from.y + 8} C-6,${from.y + 8} -6,${to.y - 8} ${to.left},${to.y - 8}`;
    const middle = (from.right + to.left) / 2;
    return `M${from.right},${from.y} C${middle},${from.y} ${middle},${to.y} ${to.left},${to.y}`;
  }
}

function noteOn({ kind, name }: ComponentView, { sources, groups }: Outline): string {
  const source = kind === "source" && sources.find((candidate) => candidate.name === name);
  if (source) return [...source.interceptors, ...(source.selector ? [source.selector] : [])].join(" → ");
  const group = kind === "sink" && groups.find(({ sinks }) => sinks.includes(name));
  return group ? `in the ${group.type} group ${group.name}` : "";
}
