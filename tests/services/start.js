// Starts one service in the foreground, for a person to try things against.
// A service is a folder whose service.js exports `playground`, which returns the command and its arguments.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";

const services = readdirSync(import.meta.dirname).filter((folder) =>
  existsSync(join(import.meta.dirname, folder, "service.js")),
);

const [name, ...args] = process.argv.slice(2);
try {
  if (!services.includes(name)) throw new Error(`Usage: npm run service -- ${services.join("|")}`);
  const { playground } = await import(`./${name}/service.js`);
  const service = spawn(...(await playground(...args)), { stdio: "inherit" });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => service.kill());
  const [code] = await once(service, "exit");
  process.exitCode = service.killed ? 0 : (code ?? 1);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
