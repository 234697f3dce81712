/** A message from its first byte to its last. */
export const WHOLE = 0;
/** The beginning of a message that was too long, or whose sender broke off. */
export const CUT = 1;
/** Bytes that do not begin a message, and so are never parsed. */
export const REST = 2;

/** Where the messages in a buffer lie. It is filled anew for each batch. */
export class Frames {
  length = 0;
  /** For each frame its start, its end and its kind. */
  table = new Uint32Array(3 * 1024);

  add(start: number, end: number, kind: number): void {
    const at = 3 * this.length++;
    if (at === this.table.length) {
      const larger = new Uint32Array(2 * at);
      larger.set(this.table);
      this.table = larger;
    }
    this.table[at] = start;
    this.table[at + 1] = end;
    this.table[at + 2] = kind;
  }
}
