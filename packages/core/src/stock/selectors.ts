import { z } from "zod";
import { field } from "../config/field.ts";
import type { Batch } from "../events/batch.ts";
import type { Column } from "../events/column.ts";
import { definePlugin, defineSelector } from "../plugin/define.ts";
import type { Route } from "../plugin/routing.ts";

const replicating = defineSelector({
  type: "replicating",
  aliases: ["org.apache.flume.channel.ReplicatingChannelSelector"],
  config: z.object({
    optional: field.names("channel").default([]).describe("Channels that the source never waits for."),
  }),
  create: ({ optional }, { channels }) => ({
    replicates: true,
    required: channels.filter((channel) => !optional.includes(channel)),
    optional,
    route: (batch) => ({
      routes: channels.map((channel) => ({ channel, batch, optional: optional.includes(channel) })),
    }),
  }),
});

/** Where the events with one header value go. */
interface Choice {
  readonly required: readonly string[];
  readonly optional: readonly string[];
}

const multiplexing = defineSelector({
  type: "multiplexing",
  aliases: ["org.apache.flume.channel.MultiplexingChannelSelector"],
  config: z.object({
    header: field
      .word()
      .default("flume.selector.header")
      .describe("The header whose value picks the channels."),
    "mapping.*": field
      .map(field.names("channel"))
      .describe("The channels for each value. Letter case matters."),
    "optional.*": field
      .map(field.names("channel"))
      .describe("More channels for a value, which are never waited for."),
    default: field
      .names("channel")
      .default([])
      .describe(
        "The channels for any other value, or none. Without any, such events go to the dead letters.",
      ),
  }),
  create({ header, "mapping.*": mapping, "optional.*": extras, default: fallback }, { channels }) {
    const values = [...new Set([...mapping.keys(), ...extras.keys()])];
    const choices = [...values, undefined].map((value): Choice => {
      const required = (value === undefined ? undefined : mapping.get(value)) ?? fallback;
      const optional = (value === undefined ? undefined : extras.get(value)) ?? [];
      return { required, optional: optional.filter((channel) => !required.includes(channel)) };
    });
    const choiceOfRows = valueFinder(values);
    const isUsed = (as: keyof Choice) => (channel: string) =>
      choices.some((choice) => choice[as].includes(channel));
    const [required, optional] = [channels.filter(isUsed("required")), channels.filter(isUsed("optional"))];

    return {
      replicates: false,
      required,
      optional,
      route(batch) {
        const chosen = choiceOfRows(batch.column(header));
        const pick = (isTaken: (choice: Choice) => boolean): Batch => {
          const taken = choices.map(isTaken);
          return taken.includes(true) ? batch.filter((row) => taken[chosen[row]!]!) : batch.slice(0, 0);
        };
        const routesTo = (names: readonly string[], as: keyof Choice) =>
          names.map((channel): Route => ({
            channel,
            optional: as === "optional",
            batch: pick((choice) => choice[as].includes(channel)),
          }));
        const unrouted = pick((choice) => choice.required.length + choice.optional.length === 0);
        return {
          routes: [...routesTo(required, "required"), ...routesTo(optional, "optional")].filter(
            (route) => route.batch.length > 0,
          ),
          unrouted:
            unrouted.length > 0
              ? {
                  batch: unrouted,
                  reason: `no channel is mapped to their ${header} header, and there is no default`,
                }
              : undefined,
        };
      },
    };
  },
});

const loadBalancing = defineSelector({
  type: "load_balancing",
  aliases: ["org.apache.flume.channel.LoadBalancingChannelSelector"],
  config: z.object({
    policy: field
      .choice("round_robin", "random")
      .default("round_robin")
      .describe("How each event's one channel is picked."),
  }),
  create({ policy }, { channels }) {
    let turn = 0;
    const next =
      policy === "random"
        ? () => Math.random() * channels.length
        : () => (turn = (turn % channels.length) + 1) - 1;
    return {
      replicates: false,
      required: channels,
      optional: [],
      route(batch) {
        const chosen = new Uint32Array(batch.length);
        for (let row = 0; row < chosen.length; row++) chosen[row] = next();
        const routes = channels.map((channel, index) => ({
          channel,
          optional: false,
          batch: batch.filter((row) => chosen[row] === index),
        }));
        return { routes: routes.filter((route) => route.batch.length > 0) };
      },
    };
  },
});

export default definePlugin({ components: [replicating, multiplexing, loadBalancing] });

/** Returns a function that gives each row's index in `values`, or their count if it has none of them. */
function valueFinder(values: readonly string[]): (column: Column) => Uint32Array {
  const byLength: { index: number; bytes: Buffer }[][] = [];
  values.forEach((value, index) =>
    (byLength[Buffer.byteLength(value)] ??= []).push({ index, bytes: Buffer.from(value) }),
  );
  return ({ data, starts, ends, length }) => {
    const found = new Uint32Array(length).fill(values.length);
    for (let row = 0; row < length; row++) {
      const start = starts[row]!;
      const size = ends[row]! - start;
      for (const { index, bytes } of (size > 0 && size < byLength.length && byLength[size]) || NO_VALUES) {
        let matched = 0;
        while (matched < size && bytes[matched] === data[start + matched]) matched++;
        if (matched === size) found[row] = index;
      }
    }
    return found;
  };
}

const NO_VALUES: { index: number; bytes: Buffer }[] = [];
