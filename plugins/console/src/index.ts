import { readFile } from "node:fs/promises";
import { defineAdminPages, definePlugin, unlessMissing, z } from "@millrace/core";

const FILES_BY_EXTENSION = new Map([
  ["html", { folder: "../assets/", contentType: "text/html;charset=utf-8" }],
  ["css", { folder: "../assets/", contentType: "text/css;charset=utf-8" }],
  ["svg", { folder: "../assets/", contentType: "image/svg+xml" }],
  ["js", { folder: "../dist/web/", contentType: "text/javascript;charset=utf-8" }],
]);

const webConsole = defineAdminPages({
  type: "console",
  config: z.object({}),
  create: () => ({
    async read(path) {
      const [, name, extension = ""] =
        /^\/([a-z-]{1,40}\.(\w+))$/.exec(path === "/" ? "/index.html" : path) ?? [];
      const files = FILES_BY_EXTENSION.get(extension);
      const body = files && (await unlessMissing(readFile(new URL(files.folder + name!, import.meta.url))));
      return body && { contentType: files.contentType, body };
    },
  }),
});

export default definePlugin({ components: [webConsole] });
