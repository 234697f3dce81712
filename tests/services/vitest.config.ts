import { defineConfig } from "vitest/config";
import base from "../../vitest.config.ts";

/** Tests against other people's programs, which must be installed. `npm test` needs none of them. */
export default defineConfig({ test: { ...base.test, include: ["tests/services/*.test.ts"] } });
