import type { DeadLetterView } from "@millrace/core";
import { get } from "./api.ts";
import { byId, element, fill } from "./dom.ts";
import { eventText } from "./events.ts";

/** The newest dead letters. Listing them reads their store, so once some are shown, more come only on request. */
export class DeadLetters {
  readonly #refresh = byId("refresh-letters");
  #count = 0;
  #countWhenListed = 0;

  constructor() {
    this.#refresh.addEventListener("click", () => void this.#list());
  }

  update(count: number): void {
    this.#count = count;
    fill(byId("letter-count"), count > 0 && count.toLocaleString());
    this.#refresh.hidden = count === this.#countWhenListed;
    if (count > 0 !== this.#countWhenListed > 0) void this.#list();
  }

  async #list(): Promise<void> {
    this.#countWhenListed = this.#count;
    this.#refresh.hidden = true;
    const rows = await get<DeadLetterView[]>("dead-letters").then(
      (letters) => letters.map(rowOf),
      (error: Error) => [element("li", "muted", `They could not be listed: ${error.message}`)],
    );
    fill(byId("letters"), ...rows);
  }
}

function rowOf(letter: DeadLetterView): HTMLElement {
  const { id, time, from, reason } = letter;
  const about = `${id} · ${new Date(time).toLocaleString()} · ${from}: ${reason}`;
  return element("li", "", element("span", "reason", about), ...eventText(letter));
}
