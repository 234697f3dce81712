import { readFile } from "node:fs/promises";

const COLUMN = { localAddress: 1, inode: 9, drops: 12 };

/**
 * For each UDP socket on a port, by its inode, how many datagrams the kernel dropped because its buffer was
 * full. Only Linux tells; elsewhere the map is empty.
 */
export async function kernelDrops(family: number, port: number): Promise<Map<string, number>> {
  const table = await readFile(family === 6 ? "/proc/net/udp6" : "/proc/net/udp", "latin1").catch(() => "");
  const ending = `:${port.toString(16).toUpperCase().padStart(4, "0")}`;
  return new Map(
    table
      .split("\n")
      .map((line) => line.trim().split(/\s+/))
      .filter((cells) => cells[COLUMN.localAddress]?.endsWith(ending))
      .map((cells) => [cells[COLUMN.inode]!, Number(cells[COLUMN.drops])]),
  );
}
