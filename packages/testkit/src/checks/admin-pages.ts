import type { CheckOptions } from "./options.ts";
import { checkRules } from "./rules.ts";

const OUTSIDE = [
  "/../package.json",
  "/%2e%2e/package.json",
  "/..\\package.json",
  "/../index.js",
  "/\0",
  "/__proto__",
];

/** Resolves to the rules that admin pages keep, or throws a `ConformanceError` that names those they break. */
export function checkAdminPages(options: CheckOptions): Promise<string[]> {
  return checkRules("admin_pages", options, {
    "has a front page, and all that it refers to": async (trial) => {
      const pages = trial.component.create({});
      const front = await pages.read("/");
      if (!front?.contentType.startsWith("text/html")) throw new Error("/ is not HTML");
      for (const [, path] of Buffer.from(front.body)
        .toString()
        .matchAll(/<(?:script|link|img)\b[^>]*\b(?:src|href)="([^"]+)"/g))
        if (!(await pages.read(`/${path}`))) throw new Error(`it does not serve ${path}`);
    },
    "serves nothing outside itself": async (trial) => {
      for (const path of OUTSIDE)
        if (await trial.component.create({}).read(path)) throw new Error(`it serves ${JSON.stringify(path)}`);
    },
  });
}
