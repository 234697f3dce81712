/**
 * Reads a coordination service's tree of small nodes, such as those in which servers register. Paths start with `/`.
 * It connects when first asked, and a call throws within some seconds if the service cannot be reached.
 */
export interface NodeTree {
  /** The names of a node's children. Undefined if there is no such node. */
  list(path: string): Promise<string[] | undefined>;
  /** Undefined if there is no such node. */
  read(path: string): Promise<Uint8Array | undefined>;
  /** May be called at any time, and again. */
  close(): Promise<void>;
}
