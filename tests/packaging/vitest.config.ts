import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    root: import.meta.dirname,
    globalSetup: "./set-up.ts",
    fileParallelism: false,
    reporters: "verbose",
    testTimeout: 600_000,
    expect: { poll: { timeout: 30_000, interval: 50 } },
  },
});
