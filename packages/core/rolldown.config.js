import { readFileSync } from "node:fs";
import { defineConfig } from "rolldown";

// Node takes about a millisecond to load each module, and core and its libraries have two hundred.
const BUNDLED = ["zod", "properties-file"];

const licences = BUNDLED.map((name) => `${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, "utf8")}`);

export default defineConfig({
  input: "src/index.ts",
  platform: "node",
  external: (id) => /^[@\w]/.test(id) && !BUNDLED.includes(id.split("/")[0]),
  output: { dir: "dist", cleanDir: true, comments: false },
  plugins: [
    {
      // Millrace's messages are in English, and zod's translations are two fifths of what would be parsed at start.
      name: "english-only",
      load: (id) =>
        id.endsWith("/zod/v4/locales/index.js") ? 'export { default as en } from "./en.js";' : null,
    },
    {
      name: "licences",
      generateBundle() {
        // pnpm leaves out our own licence if any file is named like one.
        this.emitFile({ type: "asset", fileName: "THIRD-PARTY-NOTICES.txt", source: licences.join("\n\n") });
      },
    },
  ],
});
