import type { Batch } from "@millrace/core";
import type { EditableFileSystem } from "@millrace/files";
import type { EventFormat } from "@millrace/formats";

/** All that sets one rolling sink apart from another. */
export interface RollingPlan {
  /** Names the file system, so that files are still found after the config has moved to another. */
  readonly root?: string;
  openFileSystem(root: string | undefined): Promise<EditableFileSystem>;
  readonly format: EventFormat;
  readonly layout: Layout;
  readonly limits: Limits;
  /** See `Sink.uncommittedBytes`. */
  readonly uncommittedBytes?: number | undefined;
  /** The longest wait between attempts to finish a file. */
  readonly retryMs?: number | undefined;
}

/** Decides which file an event goes to. A bucket is a series of files, of which one is open at a time. */
export interface Layout {
  /** Does what `split` needs, with no file system. It comes before `start`. */
  prepare?(): Promise<void>;
  start?(files: EditableFileSystem): Promise<void>;
  /** Without this, all events share the bucket `""`. */
  split?(batch: Batch): Iterable<{ readonly text: string; readonly batch: Batch }>;
  /** Gives another name at each call. One that proves to be taken is passed over. */
  nextName(bucket: string): FileName;
  /** The bucket's file was closed before it was full. */
  lapse?(bucket: string): void;
  /** Called when a bucket's file cannot be created. True means that its next name lies somewhere better. */
  divert?(bucket: string, files: EditableFileSystem): Promise<boolean>;
}

export interface FileName {
  readonly path: string;
  /** What the file is renamed to once it is closed and committed, if anything. */
  readonly finalPath?: string | undefined;
}

/** When a file is closed. One that is 0 or unset is no limit. */
export interface Limits {
  /** Since its first event. */
  readonly seconds?: number;
  /** Since its last event. */
  readonly idleSeconds?: number;
  /** Of bodies, before they are serialized. The event that reaches it is the last. */
  readonly bytes?: number;
  readonly events?: number;
  /** Past this, the file that was written to longest ago is closed. */
  readonly openFiles?: number;
}
