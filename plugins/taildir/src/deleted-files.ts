import type { SourceContext } from "@millrace/core";
import type { FollowedFiles } from "./followed-files.ts";
import { byAge } from "./rotation.ts";

/** Reports the disk space that deleted files keep while they are open, and holds it to a limit. */
export class DeletedFiles {
  readonly #files: FollowedFiles;
  readonly #limit: number;
  readonly #context: Pick<SourceContext, "count">;
  #reported = 0;

  constructor(files: FollowedFiles, limit: number | undefined, context: Pick<SourceContext, "count">) {
    this.#files = files;
    this.#limit = limit ?? Infinity;
    this.#context = context;
  }

  account(): void {
    const files = this.#files;
    const { deleted } = files.openFiles;
    let held = deleted.reduce((sum, { seen }) => sum + seen.size, 0);
    // Those that are read to their end go first, since that costs nothing.
    deleted.sort((a, b) => Number(a.unreadBytes > 0) - Number(b.unreadBytes > 0) || byAge(a.seen, b.seen));
    for (const file of deleted) {
      if (held <= this.#limit) break;
      held -= file.seen.size;
      files.openFiles.close(file);
      // It goes on from an archive if there is one, and is otherwise counted as lost.
      if (!file.isRetired) files.lose(file);
    }
    this.#context.count("DeletedBytesHeld", held - this.#reported);
    this.#reported = held;
  }
}
