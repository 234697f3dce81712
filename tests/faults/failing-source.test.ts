import { Batch, definePlugin, defineSource, z } from "@millrace/core";
import { TestAgent } from "@millrace/testkit";
import { expect, onTestFinished, test } from "vitest";

test("a source that fails while its sink is dead repeats nothing behind a multiplexing selector", async () => {
  let instances = 0;
  /** Each instance reads on from its checkpoint to one event more than the last did. The first then fails. */
  const create = (_, context) => {
    let stream;
    return {
      async open() {
        const streams = await context.openStreams();
        [stream = streams.create({ position: 0, mark: null })] = streams;
      },
      async start() {
        const end = 3 + instances;
        const ends = Float64Array.from(
          { length: end - stream.position },
          (_, row) => stream.position + row + 1,
        );
        await stream.emit(Batch.from(Array.from(ends, (at) => ({ body: String(at) }))), ends, {
          position: end,
          mark: null,
        });
        if (instances++ === 0) throw new Error("broken");
      },
    };
  };
  const source = defineSource({ type: "flaky", replays: true, config: z.object({}), create });
  const agent = new TestAgent({ plugins: [definePlugin({ components: [source] })] });
  onTestFinished(() => agent.dispose());
  agent.block();
  await agent.start(`
a.sources.r.type = flaky
a.sources.r.selector.type = multiplexing
a.sources.r.selector.default = c`);
  await expect.poll(() => instances).toBe(2);
  agent.unblock();
  await expect.poll(() => agent.bodies()).toContain("4");
  expect(agent.bodies()).toEqual(["1", "2", "3", "4"]);
});
