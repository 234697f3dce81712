import { z } from "zod";
import { field } from "../config/field.ts";
import { firstReady } from "../delivery/sink-group.ts";
import { definePlugin, defineSinkProcessor } from "../plugin/define.ts";
import type { SinkProcessor } from "../plugin/routing.ts";

const defaultProcessor = defineSinkProcessor({
  type: "default",
  aliases: ["org.apache.flume.sink.DefaultSinkProcessor"],
  config: z.object({}),
  create: (_, { sinks }) => firstReady(sinks),
});

const failover = defineSinkProcessor({
  type: "failover",
  aliases: ["org.apache.flume.sink.FailoverSinkProcessor"],
  config: z.object({
    "priority.*": field
      .map(field.integer())
      .meta({ keyNames: "sink" })
      .describe(
        "For each sink. The highest that works is used; those with none come last, in the order listed.",
      ),
    maxpenalty: field
      .integer({ min: 0 })
      .default(30_000)
      .describe("The longest that a failed sink rests, in milliseconds."),
  }),
  create({ "priority.*": priorities, maxpenalty }, { sinks }) {
    let unranked = 0;
    const ranks = new Map(sinks.map((sink) => [sink, priorities.get(sink) ?? --unranked]));
    return {
      choose: firstWorking(sinks.toSorted((a, b) => ranks.get(b)! - ranks.get(a)!)),
      restMs: doublingUpTo(maxpenalty),
    };
  },
});

const loadBalance = defineSinkProcessor({
  type: "load_balance",
  aliases: ["org.apache.flume.sink.LoadBalancingSinkProcessor"],
  config: z.object({
    selector: field
      .parsed({ syntax: "word", shape: "round_robin, random, fixed_order" }, (text) => {
        const order = /^(?:.*[.$])?(round_?robin|random|fixed)(?:_?order)?(?:(?:sink)?selector)?$/i.exec(
          text,
        )?.[1];
        if (!order) throw new Error("must be round_robin, random or fixed_order");
        return order.toLowerCase().replace("_", "") as "roundrobin" | "random" | "fixed";
      })
      .prefault("round_robin")
      .describe("Which working sink takes the next batch. `fixed_order` is always the first listed."),
    backoff: field
      .boolean()
      .default(false)
      .describe("Rest a failed sink for 2, 4, 8… seconds, rather than for at most 3."),
    "selector.maxTimeOut": field
      .integer({ min: 0 })
      .default(30_000)
      .describe("The longest such rest, in milliseconds."),
  }),
  create({ selector, backoff, "selector.maxTimeOut": longestMs }, { sinks }) {
    const restMs = backoff ? doublingUpTo(longestMs) : undefined;
    if (selector === "fixed") return { choose: firstWorking(sinks), restMs };
    let last = -1;
    return {
      spreads: true,
      restMs,
      choose(availabilityOf) {
        const ready = sinks.flatMap((sink, index) => (availabilityOf(sink) === "ready" ? [index] : []));
        last =
          (selector === "random"
            ? ready[Math.floor(Math.random() * ready.length)]
            : ready.find((index) => index > last)) ?? ready[0]!;
        return sinks[last];
      },
    };
  },
});

export default definePlugin({ components: [defaultProcessor, failover, loadBalance] });

/** A sink that is only busy is waited for, so that events stay in order. */
function firstWorking(sinks: readonly string[]): SinkProcessor["choose"] {
  return (availabilityOf) => sinks.find((sink) => availabilityOf(sink) !== "down");
}

function doublingUpTo(longestMs: number): SinkProcessor["restMs"] {
  return (_, failures) => Math.max(SHORTEST_REST_MS, Math.min(longestMs, 1000 * 2 ** failures));
}

const SHORTEST_REST_MS = 10;
