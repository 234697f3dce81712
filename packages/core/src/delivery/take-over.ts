import type { Logger } from "../plugin/context.ts";
import { describeError } from "../plugin/errors.ts";
import type { Inheritance } from "../plugin/inheritance.ts";
import { untilAborted } from "../util/async.ts";
import type { Channel } from "./channel.ts";

const RECORD_INTERVAL_MS = 1000;
/** Puts that wait together share a sync. */
const PUTS_IN_FLIGHT = 32;

/** Puts what another program left into a durable channel, as room allows. It may be run again after a failure. */
export async function takeOver(
  inheritance: Inheritance,
  channel: Channel,
  log: Logger,
  signal: AbortSignal,
): Promise<void> {
  const events = await inheritance.survey(signal);
  // The ledger knows as much, so a full disk need not stop the draining that would free it.
  const record = (position: number) =>
    events
      .record(position)
      .catch((error: unknown) => log.warn(`cannot note what was taken over: ${describeError(error)}`));
  if (events.length > 0) log.info(`taking over ${events.length} events from ${events.description}`);

  const inFlight: { safe: Promise<void>; position: number }[] = [];
  let recordedAt = performance.now();
  for await (const batch of events.batches()) {
    signal.throwIfAborted();
    inFlight.push({ safe: channel.put(batch).safe, position: batch.origin!.to });
    if (inFlight.length < PUTS_IN_FLIGHT) continue;
    const { safe, position } = inFlight.shift()!;
    await untilAborted(safe, signal);
    if (performance.now() - recordedAt < RECORD_INTERVAL_MS) continue;
    await record(position);
    recordedAt = performance.now();
  }
  await untilAborted(inFlight.at(-1)?.safe, signal);
  await record(Infinity);
  log.info(`there is nothing more to take over from ${events.description}`);
}
