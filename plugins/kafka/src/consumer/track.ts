import type { Place } from "../client/calls.ts";
import type { Received } from "../records/decode.ts";

/**
 * One unbroken reading of a partition. Its commits carry its `token`. While the group's last commit has that token,
 * nobody else has read the partition or moved its offset, so the reading goes on from where it stands.
 */
export interface Track extends Place {
  readonly token: string;
  /** The next offset to fetch. */
  readonly position: number;
  /** Of the leader that wrote the last record before `position`, if that is known. */
  readonly epoch: number | undefined;
  /** All below this offset is safe, and may be committed. */
  readonly safe: number;
  /** Hands on the records and moves `position` and `epoch` past them. It does not wait for them to be safe. */
  deliver(records: Received): Promise<void>;
  /** Resolves once `safe` has reached the present `position`. */
  settled(): Promise<unknown>;
  end(): void;
}

/** Whoever a consumer reads for. */
export interface Recipient {
  /** Those of an earlier run. */
  readonly tracks: readonly Track[];
  /** The record headers that it wants. */
  readonly headerNames: readonly Buffer[];
  begin(place: Place, offset: number, token: string): Track;
  /** Resolves once it has room for more records, or is stopping. */
  ready(): Promise<void>;
  /** The member that it was when it last crashed. */
  readonly formerMember?: string | undefined;
  joined?(memberId: string): void;
}
