import { defineInterceptor, definePlugin, field, z } from "@millrace/core";
import { loadScript, type Script } from "./load-script.ts";
import { runScript } from "./run-script.ts";

export type { Script, ScriptEvent, ScriptResult } from "./load-script.ts";

const script = defineInterceptor({
  type: "script",
  config: z.object({
    path: field.path().describe("A JavaScript module whose default export is called with each event."),
    body: field
      .choice("text", "bytes")
      .default("text")
      .describe("The function gets the body as a string, or as a Buffer."),
    "params.*": field.map(field.text()).describe("Settings, which the function gets as its second argument."),
  }),
  create({ path, body, "params.*": settings }) {
    const params = Object.freeze(Object.fromEntries(settings));
    let loaded: Script;
    return {
      async start() {
        loaded = await loadScript(path);
      },
      intercept: (batch, reject) => runScript((event) => loaded(event, params), batch, body, reject),
    };
  },
});

export default definePlugin({ components: [script] });
