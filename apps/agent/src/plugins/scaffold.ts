import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { API_VERSION } from "@millrace/core";
import { coreVersion } from "../plugin-folders.ts";
import { adviceFor, quoted } from "./catalogue.ts";
import { tarballOf } from "./tarballs.ts";

const TEMPLATES = join(import.meta.dirname, "../../templates");
const PACKAGE_NAME = /^(@[a-z\d][a-z\d._-]*\/)?[a-z\d][a-z\d_-]*$/;
/** The type name in the templates. */
const PLACEHOLDER = "my_type";

export interface ScaffoldFlags {
  readonly kind: string;
  readonly from?: string;
}

/** Writes a plugin package into a new folder, named after it, in the working directory. */
export function scaffold(name: string, { kind, from }: ScaffoldFlags): void {
  if (!PACKAGE_NAME.test(name)) {
    throw new Error(
      `"${name}" will not do as a package name; use lower-case letters, digits, - and _, after any @scope/`,
    );
  }
  const folder = basename(name);
  if (existsSync(folder) && readdirSync(folder).length > 0)
    throw new Error(`the folder ${folder} is not empty`);
  const type = folder.replace(/^(millrace-)?(plugin-)?(?=.)/, "").replaceAll("-", "_");
  if (adviceFor(kind, type)) console.error(`warning: Flume or Millrace has a ${kind} type "${type}" too`);

  const template = (path: string) =>
    readFileSync(join(TEMPLATES, path), "utf8").replaceAll(PLACEHOLDER, type).replaceAll("my-package", name);
  const files = {
    "package.json": `${JSON.stringify(manifestOf(name, kind, type, from), null, 2)}\n`,
    "tsconfig.json": template("tsconfig.template.json"),
    ".gitignore": "node_modules/\ndist/\n*.tgz\n",
    "README.md": template("README.md"),
    "example.conf": template(`${kind}/example.conf`),
    "src/index.ts": template(`${kind}/index.ts`),
    "src/index.test.ts": template(`${kind}/index.test.ts`),
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  console.log(`Wrote the ${kind} "${type}" to ${folder}. Next:

  cd ${folder}
  npm install
  npm test
  millrace plugins add -f example.conf${from ? ` --from ${quoted(resolve(from))}` : ""}
  millrace agent -f example.conf`);
}

function manifestOf(name: string, kind: string, type: string, tarballs: string | undefined) {
  const core = `^${coreVersion()}`;
  const ours = tarballs
    ? ["@millrace/core", "@millrace/segment-log", "@millrace/testkit"].map((each) => [
        each,
        `file:${tarballOf(each, tarballs)}`,
      ])
    : [
        ["@millrace/core", core],
        ["@millrace/testkit", "^1.0.0"],
      ];
  return {
    name,
    version: "0.1.0",
    description: `The ${type} ${kind} for Millrace`,
    keywords: ["millrace-plugin"],
    type: "module",
    files: ["dist", "!dist/**/*.test.*"],
    exports: { ".": { types: "./dist/index.d.ts", default: "./dist/index.js" } },
    scripts: { build: "tsc", test: "tsc && node --test dist/*.test.js", prepack: "tsc" },
    peerDependencies: { "@millrace/core": core },
    devDependencies: { ...Object.fromEntries(ours), "@types/node": "20.19.43", typescript: "7.1.2" },
    engines: { node: ">=20.19" },
    millrace: { apiVersion: API_VERSION, provides: { [kind]: [type] } },
  };
}
