import { execFile } from "node:child_process";
import { delimiter, join } from "node:path";

export const ROOT = join(import.meta.dirname, "../..");

/** The environment without what the package manager that runs the tests has added to it. */
export function cleanEnv() {
  const entries = Object.entries(process.env).filter(
    ([name]) => !/^(p?npm_|INIT_CWD$|NODE_PATH$)/.test(name),
  );
  const path = process.env.PATH.split(delimiter).filter((folder) => !folder.includes("node_modules"));
  return { ...Object.fromEntries(entries), PATH: path.join(delimiter) };
}

/** Resolves to a command's standard output. If it fails, the error holds all that it printed. */
export function run(program, args, { cwd, env }) {
  return new Promise((resolve, reject) => {
    execFile(program, args, { cwd, env: { ...cleanEnv(), ...env } }, (error, stdout) => {
      if (error) reject(new Error(`${error.message}\n${stdout}`));
      else resolve(stdout);
    });
  });
}
