import { randomUUID } from "node:crypto";
import { defineSink, type Sink } from "@millrace/core";
import { Clock, type ClockState } from "./clock.ts";
import { sinkConfig } from "./config.ts";
import { Counters } from "./counters.ts";
import { deliver } from "./delivery.ts";
import { Gateway } from "./gateway.ts";
import { keyPartsOf } from "./key-parts.ts";

/** A write spans several requests, so that a small `batchSize` does not set how often we sync and increment. */
const REQUESTS_PER_WRITE = 64;
const EVENTS_PER_WRITE = 16_000;

export const hbaseSink = defineSink({
  type: "hbase",
  aliases: [
    "hbase2",
    "asynchbase",
    "org.apache.flume.sink.hbase.HBaseSink",
    "org.apache.flume.sink.hbase2.HBase2Sink",
    "org.apache.flume.sink.hbase.AsyncHBaseSink",
  ],
  config: sinkConfig,
  create(config, context): Sink<ClockState | null> {
    const { batchSize } = config;
    const serializer = context.create(config.serializer);
    const gateway = new Gateway(config, context);
    // One table may be reached through several gateways.
    const destination = `${config.table.replace(/^default:/, "")}/${config.columnFamily}`;
    const clock = serializer.clock && new Clock(serializer.clock, destination, context.declare);
    const connections = serializer.hasUniqueKeys ? config.connections : 1;
    const closing = new AbortController();
    let owed = new Counters();
    const count = (counters: Counters) => owed.addAll(counters);
    return {
      batchSize: Math.max(batchSize, Math.min(batchSize * REQUESTS_PER_WRITE, EVENTS_PER_WRITE)),
      start(recovery) {
        clock?.recover(recovery);
        return gateway.open();
      },
      // Every rejection here says that the other events are written, so the runtime always gives a sequence.
      async write(batch, signal, sequence = { id: randomUUID(), first: 0, floor: 0 }) {
        const times = await clock?.timesOf(sequence, batch.length);
        const changesOf = (from: number, to: number) => {
          const part = { ...sequence, first: sequence.first + from };
          const keys = keyPartsOf(part, to - from, times?.subarray(from, to));
          const changes = serializer.serialize(batch.slice(from, to), keys);
          if (changes.length === to - from) return changes;
          throw new Error(`the serializer gave ${changes.length} changes for ${to - from} events`);
        };
        await deliver(batch, { gateway, batchSize, connections, changesOf, count }, signal);
      },
      // Increments go here, so that the next write need not wait for them.
      async sync() {
        const state = clock?.state ?? null;
        const counters = owed;
        owed = new Counters();
        await gateway.increment(counters, closing.signal);
        return state;
      },
      close() {
        closing.abort();
        gateway.close();
      },
    };
  },
});
