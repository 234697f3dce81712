import { describeError } from "@millrace/core";
import type { Connection, RowBlock, SharedSnapshot, Sql } from "@millrace/sql-connector";
import { codecOf, type Layout } from "../formats/layout.ts";
import { writeFile, type WrittenFile } from "../formats/write-file.ts";
import type { Session } from "../session.ts";

const ATTEMPTS = 3;

export type Snapshot = Pick<SharedSnapshot, "token" | "canJoinLater">;

export interface Part {
  readonly query: Sql;
  /** The file, as `Session.locate` takes it. */
  readonly url: string;
  readonly layout: Layout;
  /** Shared memory, whose one number counts the rows that were read. */
  readonly progress: Float64Array;
}

export interface CopiedPart extends WrittenFile {
  /** Why it had to be read again, each time. */
  readonly retries: readonly string[];
}

/** One connection, which copies one part at a time. Its arguments and results can cross threads. */
export interface Lane {
  connect(): Promise<void>;
  /** Without a snapshot, each part sees the database as it then is. */
  join(snapshot: Snapshot | undefined): Promise<void>;
  copy(part: Part): Promise<CopiedPart>;
}

export class Copier implements Lane {
  readonly #session: Session;
  #connection: Connection | undefined;
  #snapshot: Snapshot | undefined;

  /** A `connection` that is given is in its snapshot already. */
  constructor(session: Session, connection?: Connection) {
    this.#session = session;
    this.#connection = connection;
  }

  async connect(): Promise<void> {
    this.#connection = await this.#session.connect();
  }

  async join(snapshot: Snapshot | undefined): Promise<void> {
    this.#snapshot = snapshot;
    if (snapshot) await this.#connection!.joinSnapshot(snapshot.token);
  }

  async copy({ query, url, layout, progress }: Part): Promise<CopiedPart> {
    const place = await this.#session.locate(url);
    const codec = await codecOf(layout, this.#session.context);
    const retries: string[] = [];
    for (;;) {
      const connection = this.#connection!;
      let isLost = false;
      async function* read(): AsyncIterable<RowBlock> {
        progress[0] = 0;
        try {
          for await (const block of connection.run(query)) {
            progress[0] += block.rows;
            yield block;
          }
        } catch (error) {
          isLost = !connection.isOpen;
          throw error;
        }
      }
      try {
        return { ...(await writeFile(place, layout, codec, read())), retries };
      } catch (error) {
        const mayRetry = isLost && this.#snapshot?.canJoinLater;
        if (!mayRetry || retries.push(describeError(error)) >= ATTEMPTS) throw error;
        try {
          await this.connect();
          await this.join(this.#snapshot);
        } catch (cause) {
          throw new Error(`${describeError(error)}, and the part could not be read again`, { cause });
        }
      }
    }
  }
}
