import type { Codec, FileOutput, FileWriter } from "@millrace/core";
import { BlockWriter, DEFAULT_BLOCK_BYTES, runsOf } from "./block-writer.ts";
import { joined, sizeOf, type Parts } from "./ordered-output.ts";

/** Bytes as they are (Flume's DataStream) or, with a codec, compressed (its CompressedStream). */
export function streamWriter(output: FileOutput, codec?: Codec): FileWriter<Parts> {
  if (!codec) {
    return new BlockWriter(output, {
      blockBytes: 0,
      encode: (parts) => [{ count: sizeOf(parts), sections: parts }],
      frame: (_, sections) => sections.flat(),
    });
  }
  return new BlockWriter(output, {
    header: codec.header && [codec.header],
    trailer: codec.trailer,
    blockBytes: DEFAULT_BLOCK_BYTES,
    needsBlock: true,
    *encode(parts) {
      for (const part of parts) {
        for (const [start, end] of runsOf(part.length, part.length, DEFAULT_BLOCK_BYTES))
          yield { count: end - start, sections: [part.subarray(start, end)] };
      }
    },
    compress: (_, [parts]) => codec.compress(joined(parts!)),
  });
}
