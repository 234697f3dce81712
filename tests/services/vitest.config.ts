import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import base from "../../vitest.config.ts";

/** Tests against other people's programs. `npm test` needs none of them. */
export default defineConfig(({ mode }) => ({
  test: {
    ...base.test,
    include: [mode === "full" ? "tests/services/**/*.test.ts" : "tests/services/*.test.ts"],
    // Each file may start several JVMs.
    maxWorkers: availableParallelism(),
    testTimeout: 180_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 40_000, interval: 50 } },
  },
}));
