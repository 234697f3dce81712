import { defineSink, z } from "@millrace/core";
import { injectedFailure } from "./faults.ts";

/** The sink `taking`, which adds each body to `taken`, or fails the write if `fails` says so. */
export function takingSink(batchSize: number, taken: string[], fails: () => boolean) {
  return defineSink({
    type: "taking",
    config: z.object({}),
    create: () => ({
      batchSize,
      write(batch) {
        if (fails()) throw injectedFailure();
        for (const { body } of batch) taken.push(body.toString());
      },
    }),
  });
}
