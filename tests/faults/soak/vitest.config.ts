import { defineConfig } from "vitest/config";
import base from "../../../vitest.config.ts";

export default defineConfig({
  test: {
    ...base.test,
    include: ["tests/faults/soak/*.test.ts"],
    testTimeout: 0,
    reporters: ["verbose"],
    disableConsoleIntercept: true,
  },
});
