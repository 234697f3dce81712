// The streams that the runtime saves are the truth about where each file stands. Flume's position file is an
// export of them, and overrules them only when someone else has changed or deleted it.

import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { replaceFile, unlessMissing, type SourceContext, type Streams } from "@millrace/core";
import { groupsOf, type Config } from "./config.ts";
import { patternOf, type FileGroups } from "./file-groups.ts";
import { formatPositions, parsePositions, positionFinder } from "./position-file.ts";
import { inodeOf, type Sighting } from "./sighting.ts";
import { TailedFile, type Mark } from "./tailed-file.ts";

const ABSENT = "absent";

export type Coverage = {
  /** Every file that was last written before this time was seen. */
  readonly followedUntilMs: number;
  /** A later generation may lack a stream even though the live file has one. */
  readonly isMidRotation: boolean;
};

type Shared = Partial<Coverage> & {
  /** The digests that the position file may have if nobody else has touched it. */
  readonly exports: readonly string[];
  /** The groups that have been followed before, to which `skipToEnd` no longer applies. */
  readonly patterns: readonly string[];
};

export function positionFileOf(
  config: Config,
  { stateDirectory }: Pick<SourceContext, "stateDirectory">,
): string {
  return config.positionFile ?? join(stateDirectory, "taildir_position.json");
}

export class SavedPositions {
  readonly streams: Streams<Mark, Shared>;
  /** The files that had streams when the source last stopped. */
  readonly restored: TailedFile[] = [];
  /** What was written after this time, the last run may not have seen. Undefined if the groups have changed. */
  lastRunMs: number | undefined;
  wasMidRotation = false;
  readonly #path: string;
  readonly #config: Config;
  readonly #groups: FileGroups;
  #onDisk = ABSENT;
  #followed: readonly string[] = [];
  #imported = positionFinder([]);
  #isStarting = true;

  private constructor(streams: Streams<Mark, Shared>, path: string, config: Config, groups: FileGroups) {
    this.streams = streams;
    this.#path = path;
    this.#config = config;
    this.#groups = groups;
  }

  static async open(config: Config, groups: FileGroups, context: SourceContext): Promise<SavedPositions> {
    const path = positionFileOf(config, context);
    const saved = new SavedPositions(
      await context.openStreams<Mark, Shared>(`${path}.millrace`),
      path,
      config,
      groups,
    );
    await saved.#restore(context);
    return saved;
  }

  /** Where a file that no stream accounts for begins. */
  startOf(seen: Sighting): TailedFile["startAt"] {
    if (!this.#isStarting || seen.size === 0) return undefined;
    const isNewGroup = !this.#followed.includes(patternOf(this.#groups.groupOf(seen.path)!));
    return (
      this.#imported(inodeOf(seen), seen.path) ?? (this.#config.skipToEnd && isNewGroup ? "end" : undefined)
    );
  }

  /** Call it once the files that are there at the start have their streams. */
  async started(coverage: Coverage): Promise<void> {
    this.#isStarting = false;
    this.streams.shared = { exports: [this.#onDisk], patterns: this.#patterns, ...coverage };
    await this.streams.save();
  }

  /** Brings the position file up to date. A crash at any step leaves one that is known as our own. */
  async export(files: Iterable<TailedFile>, coverage: Coverage): Promise<void> {
    const positions = [...files].flatMap(({ stream, mark }) => {
      const { position = 0, mark: safe = mark } = stream?.checkpoint ?? {};
      return isListed(safe) ? [{ inode: inodeOf(safe), position, path: safe.path }] : [];
    });
    const text = formatPositions(positions);
    const digest = digestOf(text);
    if (digest === this.#onDisk) return;
    await this.#expect([this.#onDisk, digest], coverage);
    await replaceFile(this.#path, text, 0o666);
    await this.#expect([(this.#onDisk = digest)], coverage);
  }

  get #patterns(): string[] {
    return groupsOf(this.#config).map(patternOf);
  }

  #expect(exports: readonly string[], coverage: Coverage): Promise<void> {
    this.streams.shared = { ...this.streams.shared!, exports, ...coverage };
    return this.streams.save();
  }

  async #restore({ log }: SourceContext): Promise<void> {
    const { shared } = this.streams;
    const content = await unlessMissing(readFile(this.#path));
    this.#onDisk = content ? digestOf(content) : ABSENT;
    const isOurs = shared?.exports.includes(this.#onDisk) ?? false;
    if (isOurs) this.#followed = shared!.patterns;
    else if (content) this.#imported = positionFinder(parsePositions(content, this.#path));
    else if (!shared && !this.#config.positionFile) await this.#importFlumeDefault();
    if (this.#patterns.every((pattern) => this.#followed.includes(pattern)))
      this.lastRunMs = shared?.followedUntilMs;
    this.wasMidRotation = shared?.isMidRotation ?? false;
    if (shared && !isOurs)
      log.info(`${this.#path} was ${content ? "edited" : "removed"}; reading from where that says`);

    for (const stream of this.streams) {
      const { position, mark } = stream.checkpoint;
      const group = this.#groups.groupOf(mark.matchedPath ?? mark.path);
      const isMoved = !isOurs && isListed(mark) && this.#imported(inodeOf(mark), mark.path) !== position;
      // Without the position file, everything is to be read again, archives included.
      if (group && !isMoved && (content || isOurs)) {
        this.restored.push(TailedFile.restore(stream, group));
        continue;
      }
      if (!mark.isRetired) stream.interrupt();
      stream.end();
    }
  }

  /** Flume keeps one default file for all sources. It is read once, and never written. */
  async #importFlumeDefault(): Promise<void> {
    const path = join(homedir(), ".flume/taildir_position.json");
    const content = await unlessMissing(readFile(path));
    if (content) this.#imported = positionFinder(parsePositions(content, path));
  }
}

/** Flume lists only the files that match a pattern now. */
function isListed({ matchedPath, isDeleted, isRetired }: Mark): boolean {
  return matchedPath === undefined && !isDeleted && !isRetired;
}

function digestOf(content: Buffer | string): string {
  return createHash("sha256").update(content).digest("base64url");
}
