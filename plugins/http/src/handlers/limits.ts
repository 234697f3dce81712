import { refuseRequest } from "@millrace/core";

// A tiny event or header costs far more memory than it has bytes, so the size of a request is not limit enough.
const MOST = { events: 1_000_000, "header values": 4_000_000, "distinct header names": 10_000 };

/** Refuses a request that holds too many of something. */
export function checkCount(what: keyof typeof MOST, count: number): void {
  if (count > MOST[what]) throw refuseRequest(`the request holds more than ${MOST[what]} ${what}`, 413);
}
