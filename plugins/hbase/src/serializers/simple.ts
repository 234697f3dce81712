import { field, z } from "@millrace/core";
import { defineHBaseSerializer } from "../serializer.ts";

const SUFFIXES = new Map<string, "uuid" | "random" | "time" | "ticks">([
  ["uuid", "uuid"],
  ["random", "random"],
  ["timestamp", "time"],
  ["nano", "ticks"],
]);

export const simple = defineHBaseSerializer({
  type: "simple",
  aliases: [
    "org.apache.flume.sink.hbase.SimpleHbaseEventSerializer",
    "org.apache.flume.sink.hbase.SimpleAsyncHbaseEventSerializer",
    "org.apache.flume.sink.hbase2.SimpleHBase2EventSerializer",
  ],
  config: z.object({
    rowPrefix: field.text().default("default").describe("The start of each row key."),
    suffix: field.word().default("uuid").describe("The rest: `uuid`, `random`, `timestamp` or `nano`."),
    payloadColumn: field.text().default("pCol").describe("The body's column."),
    incrementColumn: field.text().default("iCol").describe("The column that counts events."),
    incrementRow: field.text().default("incRow").describe("The row of that counter."),
    increment: field.boolean().default(true).describe("With `false`, no counter is kept."),
  }),
  advise: ({ suffix }) => ({
    suffix:
      suffix === "timestamp"
        ? "each event takes a millisecond of its own, so above 1,000 events a second keys run ahead of the clock; " +
          "agents that share a table and a rowPrefix overwrite each other's rows, so give each its own rowPrefix"
        : SUFFIXES.has(suffix)
          ? undefined
          : "is none of uuid, random, timestamp and nano, so it means uuid, as in Flume",
  }),
  create({ rowPrefix, suffix, payloadColumn, incrementColumn, incrementRow, increment }) {
    const part = SUFFIXES.get(suffix) ?? "uuid";
    const column = Buffer.from(payloadColumn);
    const increments = increment ? [{ key: incrementRow, column: incrementColumn, amount: 1 }] : [];
    return {
      ...(part === "time" && { clock: "distinct" }),
      hasUniqueKeys: true,
      serialize: (batch, keys) =>
        Array.from({ length: batch.length }, (_, row) => ({
          puts: [{ key: `${rowPrefix}${keys[part](row)}`, cells: [[column, batch.body(row)]] }],
          increments,
        })),
    };
  },
});
