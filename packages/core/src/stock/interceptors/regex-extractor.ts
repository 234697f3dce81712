import { z } from "zod";
import { field } from "../../config/field.ts";
import { Column } from "../../events/column.ts";
import { defineInterceptor } from "../../plugin/define.ts";
import { describeError } from "../../plugin/errors.ts";
import { advance, ColumnText, REPLACEMENT } from "./column-text.ts";
import type { ExtractorSerializer } from "./extractor-kind.ts";
import { overlayHeader } from "./overlay.ts";
import { RegexGuard } from "./regex-guard.ts";
import type { Rejections } from "./rejections.ts";
import { blaming } from "./schema-check.ts";

const keys = z.object({
  regex: field.regex().describe("Is looked for anywhere in the body. Its first match gives the groups."),
  serializers: field
    .components("extractor_serializer", "default")
    .describe("A name for each group, in order. `serializers.NAME.name` is the header that the group sets."),
});

/** Where the groups that have a serializer stand in a match. Throws if one of them cannot be read. */
function groupIndexes({ regex, serializers }: z.output<typeof keys>): number[] {
  // The serializers are missing if one of them is wrong, which is reported by itself.
  const length = Math.min(regex.groupCount, serializers?.size ?? 0);
  return Array.from({ length }, (_, index) => regex.indexOfGroup(index + 1));
}

export const regexExtractor = defineInterceptor({
  type: "regex_extractor",
  aliases: ["org.apache.flume.interceptor.RegexExtractorInterceptor$Builder"],
  config: keys.check(blaming("regex", groupIndexes)).refine(({ serializers }) => serializers?.size !== 0, {
    path: ["serializers"],
    message: "must list a name for each group to extract",
  }),
  create(config, context) {
    const serializers = Array.from(config.serializers.values(), (serializer) => context.create(serializer));
    const indexes = groupIndexes(config);
    const regex = config.regex.compile("");
    const guard = new RegexGuard(config.regex);
    return {
      intercept(batch, reject) {
        const { bodies } = batch;
        const texts = new ColumnText(bodies);
        const groups = indexes.map((_, group) =>
          serializers[group]!.serialize
            ? new SerializedGroup(bodies, serializers[group]!)
            : new PlainGroup(bodies),
        );
        const rejections = guard.forEach(bodies, (row) => {
          const text = texts.at(row);
          regex.lastIndex = 0;
          const match = regex.exec(text);
          if (match === null) return;
          for (let group = 0; group < groups.length; group++) {
            const captured = match[indexes[group]!];
            if (captured !== undefined) groups[group]!.set(row, captured, text, match.index);
          }
        });
        const result = groups.reduce(
          (events, group, index) =>
            overlayHeader(events, serializers[index]!.header, group.finish(rejections)),
          batch,
        );
        rejections.report(reject);
        return rejections.removeFrom(result);
      },
    };
  },
});

/** One group's captures over a batch, as places in the bodies' own buffer. */
class PlainGroup {
  readonly #bodies: Column;
  readonly #values: Column;
  #hasBadBytes = false;

  constructor(bodies: Column) {
    this.#bodies = bodies;
    this.#values = new Column(
      bodies.data,
      new Uint32Array(bodies.length).fill(1),
      new Uint32Array(bodies.length),
    );
  }

  set(row: number, captured: string, text: string, matchStart: number): void {
    // Any place that holds the same text will do, and finding one is far quicker than a regex's `d` flag.
    let index = text.indexOf(captured, matchStart);
    if (index < 0) index = text.indexOf(captured);
    const { data, starts, ends } = this.#values;
    const start = this.#bodies.starts[row]!;
    const end = this.#bodies.ends[row]!;
    if (text.length === end - start) {
      starts[row] = start + index;
      ends[row] = start + index + captured.length;
    } else {
      starts[row] = Math.min(end, advance(data, start, text, 0, index));
      ends[row] = Math.min(end, advance(data, starts[row], text, index, index + captured.length));
    }
    this.#hasBadBytes ||= captured.includes(REPLACEMENT);
  }

  finish(): Column {
    const values = this.#values;
    // Unlike a body, a header is always valid UTF-8.
    return this.#hasBadBytes ? Column.from(Array.from(values.starts, (_, row) => values.text(row))) : values;
  }
}

/** One group's captures over a batch. They are serialized afterwards, where no timeout can interrupt a plugin. */
class SerializedGroup {
  readonly #serializer: ExtractorSerializer;
  readonly #captures: (string | undefined)[];

  constructor({ length }: Column, serializer: ExtractorSerializer) {
    this.#serializer = serializer;
    this.#captures = Array<string | undefined>(length).fill(undefined);
  }

  set(row: number, captured: string): void {
    this.#captures[row] = captured;
  }

  finish(rejections: Rejections): Column {
    const values = this.#captures.map((captured, row) => {
      try {
        return captured === undefined ? undefined : this.#serializer.serialize!(captured);
      } catch (error) {
        rejections.add(row, describeError(error));
        return undefined;
      }
    });
    return Column.from(values);
  }
}
