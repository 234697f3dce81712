import { isUtf8 } from "node:buffer";
import { z } from "zod";
import { field } from "../../config/field.ts";
import { Column } from "../../events/column.ts";
import { defineInterceptor } from "../../plugin/define.ts";
import { describeError } from "../../plugin/errors.ts";
import { advance, ColumnText } from "./column-text.ts";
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
    const { groupGaps } = config.regex;
    const asBytes = config.regex.worksOnBytes("find");
    const guard = new RegexGuard(config.regex);
    return {
      intercept(batch, reject) {
        const { bodies } = batch;
        const texts = new ColumnText(bodies, asBytes);
        const groups = indexes.map(() => new Captures(bodies));
        const rejections = guard.forEach(bodies, (row) => {
          const text = texts.at(row);
          regex.lastIndex = 0;
          const match = regex.exec(text);
          if (match === null) return;
          for (let group = 0, end = match.index; group < groups.length; group++) {
            const captured = match[indexes[group]!];
            if (captured === undefined) continue;
            const isFixed = texts.wasBytewise && group < groupGaps.length;
            const index = isFixed ? end + groupGaps[group]! : placeOf(captured, text, end);
            groups[group]!.set(row, captured.length, index, texts.wasBytewise ? undefined : text);
            end = index + captured.length;
          }
        });
        const result = groups.reduce((events, captures, group) => {
          const serializer = serializers[group]!;
          return overlayHeader(
            events,
            serializer.header,
            serialized(captures.finish(), serializer, rejections),
          );
        }, batch);
        rejections.report(reject);
        return rejections.removeFrom(result);
      },
    };
  },
});

/** Any place that holds the same text will do, and finding one is far quicker than a regex's `d` flag. */
function placeOf(captured: string, text: string, likelyFrom: number): number {
  const index = text.indexOf(captured, likelyFrom);
  return index < 0 ? text.indexOf(captured) : index;
}

/** One group's captures over a batch, as places in the bodies' own buffer. */
class Captures {
  readonly #bodies: Column;
  readonly #values: Column;

  constructor(bodies: Column) {
    this.#bodies = bodies;
    this.#values = new Column(
      bodies.data,
      new Uint32Array(bodies.length).fill(1),
      new Uint32Array(bodies.length),
    );
  }

  /** The capture stands at `index` in the body's `text`, which is given unless its characters are bytes. */
  set(row: number, length: number, index: number, text: string | undefined): void {
    const { data, starts, ends } = this.#values;
    const start = this.#bodies.starts[row]!;
    if (text === undefined) {
      starts[row] = start + index;
      ends[row] = start + index + length;
      return;
    }
    const end = this.#bodies.ends[row]!;
    starts[row] = Math.min(end, advance(data, start, text, 0, index));
    ends[row] = Math.min(end, advance(data, starts[row], text, index, index + length));
  }

  /** Unlike a body, a header is always valid UTF-8. */
  finish(): Column {
    const values = Column.concat([this.#values]);
    const { data, starts } = values;
    let isValid = isUtf8(data);
    // Two broken halves in neighbouring rows could pass for a character.
    for (let row = 0; row < starts.length; row++) {
      if (values.sizeOf(row) > 0 && (data[starts[row]!]! & 0xc0) === 0x80) isValid = false;
    }
    return isValid ? values : Column.from(Array.from(starts, (_, row) => values.text(row)));
  }
}

/** Runs after the matching, so that no timeout can interrupt a plugin's serializer. */
function serialized(captures: Column, serializer: ExtractorSerializer, rejections: Rejections): Column {
  if (!serializer.serialize) return captures;
  const texts = new ColumnText(captures);
  const values = Array<string | undefined>(captures.length).fill(undefined);
  for (let row = 0; row < values.length; row++) {
    try {
      if (captures.has(row)) values[row] = serializer.serialize(texts.at(row));
    } catch (error) {
      rejections.add(row, describeError(error));
    }
  }
  return Column.from(values);
}
