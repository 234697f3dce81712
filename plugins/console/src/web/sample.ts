import type { ComponentView, TapPlace } from "@millrace/core";
import { tap } from "./api.ts";
import { byId, element } from "./dom.ts";
import { eventText } from "./events.ts";

const MOST_SHOWN = 50;

/** The live sample of the events that pass one component, newest first. */
export class Sample {
  readonly #list = byId("sample");
  #tapped = "";
  #tapping: AbortController | undefined;

  /** Call it at each refresh: it follows the selection and the controls, and opens a tap that broke again. */
  follow({ kind, name }: ComponentView): void {
    if (kind === "store") return;
    byId("input-choice").hidden = kind !== "source";
    const place = kind === "source" && byId<HTMLInputElement>("input").checked ? "input" : kind;
    if (this.#tapped !== `${place} ${name}`) {
      this.#tapped = `${place} ${name}`;
      this.#list.replaceChildren();
      this.stop();
    }
    if (byId<HTMLInputElement>("paused").checked) this.stop();
    else if (!this.#tapping) void this.#read(place, name, (this.#tapping = new AbortController()));
  }

  stop(): void {
    this.#tapping?.abort();
    this.#tapping = undefined;
  }

  async #read(place: TapPlace, name: string, tapping: AbortController): Promise<void> {
    try {
      for await (const event of tap(place, name, tapping.signal)) {
        this.#list.prepend(element("li", "", ...eventText(event)));
        this.#list.children[MOST_SHOWN]?.remove();
      }
    } catch (error) {
      if (!tapping.signal.aborted && !this.#list.querySelector(":scope > .muted:first-child"))
        this.#list.prepend(element("li", "muted", `The sample broke off: ${(error as Error).message}`));
    }
    if (this.#tapping === tapping) this.#tapping = undefined;
  }
}
