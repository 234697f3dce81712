import { createReadStream, fstatSync } from "node:fs";
import type { Readable } from "node:stream";
import { definePlugin, defineSource, stopComponent, z } from "@millrace/core";
import { PipeStream, pumpFields, pumpWhole, StreamPump } from "@millrace/lines";

const FILE_BLOCK_BYTES = 1024 * 1024;
/** How long a stop waits for what the writer has already sent. */
const DRAIN_MS = 100;

/** Shared, so that a source which a reload replaces leaves its successor the same stream. */
let input: Readable | undefined;

function openInput(): Readable {
  const stats = fstatSync(0);
  if (stats.isFIFO() || stats.isSocket()) return new PipeStream(0);
  if (stats.isCharacterDevice()) return process.stdin;
  // Node's own stream reads a file in small blocks, and takes a directory for an empty input.
  return createReadStream("", { fd: 0, autoClose: false, highWaterMark: FILE_BLOCK_BYTES });
}

const stdin = defineSource({
  type: "stdin",
  config: z.object(pumpFields()),
  claims: () => ({ type: "standard input" }),
  create(config, context) {
    let pump: StreamPump | undefined;
    return {
      start() {
        pump = new StreamPump((input ??= openInput()), config, context);
        void pump.ended
          .catch((cause: unknown) => context.fail(stopComponent("cannot read standard input", { cause })))
          .then(context.finish);
      },
      rehearse: (sample) => pumpWhole(sample, config, context),
      async stop() {
        await pump?.drain(DRAIN_MS);
        pump?.close();
      },
    };
  },
});

export default definePlugin({ components: [stdin] });
