import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: [
      "{packages,plugins,apps}/*/src/**/*.test.ts",
      "bench/src/**/*.test.ts",
      "tests/*.test.ts",
      "tests/faults/*.test.ts",
    ],
    // Most tests wait on timers, files or other processes, so more than one for each core pays.
    maxWorkers: availableParallelism() + 1,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000, interval: 10 } },
    // Built packages are loaded by Node itself, as the agent loads them.
    server: { deps: { external: [/\/dist\//] } },
  },
});
