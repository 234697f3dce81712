import { defineDeserializer, field, z, type Cursor, type DeserializerInput } from "@millrace/core";
import {
  charsetField,
  charsetNamed,
  EDGE_BYTES,
  splitRecords,
  type Charset,
  type Multiline,
} from "@millrace/lines";

const BLOCK_BYTES = 512 * 1024;
const DEFAULT_LINE_BYTES = 8 * 1024 * 1024;
/** Flume counts Java's characters, and in UTF-8 one takes at most this. */
const BYTES_PER_CHARACTER = 3;

/** The `multiline.*` keys are the source's own, as they are for every source of lines. */
export interface LineInput extends DeserializerInput {
  readonly multiline?: Multiline | undefined;
}

export const line = defineDeserializer({
  type: "line",
  aliases: ["org.apache.flume.serialization.LineDeserializer$Builder"],
  config: z.object({
    maxLineLength: field
      .integer({ min: 2 })
      .optional()
      .describe(
        "Characters that a line may have, reckoned at three bytes each. A longer one is sent in pieces, each marked `partial`. By default 8 MiB.",
      ),
    outputCharset: charsetField().describe("The charset of the bodies."),
  }),
  create({ maxLineLength, outputCharset }) {
    // Configs give huge values to mean no limit.
    const maxLineBytes = maxLineLength
      ? Math.min(maxLineLength * BYTES_PER_CHARACTER, 32 * DEFAULT_LINE_BYTES)
      : DEFAULT_LINE_BYTES;
    let last: { readonly name: string; readonly charset: Charset } | undefined;
    return {
      async *read(input: LineInput, { position }: Cursor) {
        const { charset: name, decodeErrorPolicy, multiline } = input;
        if (last?.name !== name) last = { name, charset: charsetNamed(name) };
        const { charset } = last;
        const format = {
          maxLineBytes,
          charset,
          outputCharset,
          decodeErrorPolicy,
          multiline,
          keepCarriageReturn: true,
        };
        let head = position > 0 ? await input.read(0, EDGE_BYTES) : undefined;
        for (let length = BLOCK_BYTES; ;) {
          const overlap = Math.min(position, EDGE_BYTES);
          const bytes = await input.read(position - overlap, overlap + length);
          const data = bytes.subarray(overlap);
          const isEnd = data.length < length;
          head ??= Buffer.from(data.subarray(0, EDGE_BYTES));
          const { batch, nexts, consumed } = splitRecords(data, format, {
            position,
            head,
            before: bytes.subarray(0, overlap),
            rest: isEnd && input.isWhole ? "line" : undefined,
          });
          if (consumed > 0) {
            const ends = new Float64Array(nexts.length);
            for (let row = 0; row < ends.length; row++) ends[row] = position + nexts[row]!;
            yield { batch, ends, next: { position: (position += consumed) } };
          }
          if (isEnd && (consumed === 0 || consumed === data.length)) return;
          length = consumed > 0 ? BLOCK_BYTES : 4 * length;
        }
      },
    };
  },
});
