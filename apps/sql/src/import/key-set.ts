/** A set of bytewise strings that lies outside the heap, where a `Set` of a million would take several times the room. */
export class KeySet {
  /** Open addressing. A slot holds its key's start and end in `#bytes`, and an end of 0 if it is free. */
  #slots: Uint32Array;
  #bytes = Buffer.allocUnsafeSlow(64 * 1024);
  #used = 1;
  #size = 0;

  constructor(expected: number) {
    this.#slots = new Uint32Array(4 * Math.max(1, Math.ceil(expected)));
  }

  has(key: string): boolean {
    return this.#slots[this.#slotOf(key) + 1] !== 0;
  }

  add(key: string): void {
    const slot = this.#slotOf(key);
    if (this.#slots[slot + 1] !== 0) return;
    if (this.#used + key.length > this.#bytes.length) {
      const larger = Buffer.allocUnsafeSlow(2 * (this.#used + key.length));
      this.#bytes.copy(larger, 0, 0, this.#used);
      this.#bytes = larger;
    }
    this.#slots[slot] = this.#used;
    this.#slots[slot + 1] = this.#used += this.#bytes.write(key, this.#used, "latin1");
    if (3 * ++this.#size > this.#slots.length) this.#grow();
  }

  /** Keeps the room, for the next keys. */
  clear(): void {
    this.#slots.fill(0);
    [this.#used, this.#size] = [1, 0];
  }

  #grow(): void {
    const old = this.#slots;
    this.#slots = new Uint32Array(2 * old.length);
    for (let at = 0; at < old.length; at += 2) {
      if (old[at + 1] === 0) continue;
      const key = this.#bytes.toString("latin1", old[at], old[at + 1]);
      this.#slots.set(old.subarray(at, at + 2), this.#slotOf(key));
    }
  }

  /** The key's slot, or the free one where it belongs. */
  #slotOf(key: string): number {
    const [slots, bytes] = [this.#slots, this.#bytes];
    let hash = 0x811c9dc5;
    for (let at = 0; at < key.length; at++) hash = Math.imul(hash ^ key.charCodeAt(at), 0x01000193);
    for (let slot = (2 * (hash >>> 0)) % slots.length; ; slot = (slot + 2) % slots.length) {
      const [start, end] = [slots[slot]!, slots[slot + 1]!];
      if (end === 0) return slot;
      if (end - start !== key.length) continue;
      let same = 0;
      while (same < key.length && bytes[start + same] === key.charCodeAt(same)) same++;
      if (same === key.length) return slot;
    }
  }
}
