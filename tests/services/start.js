// Starts one service in the foreground, for a person to try things against.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { join, resolve } from "node:path";
import { fetchFlume, FLUME_HOME, flumeAgent } from "./flume/flume.js";

/** Each fetches what it needs and returns its command. */
const services = {
  flume(config) {
    fetchFlume();
    console.error(`FLUME_HOME=${FLUME_HOME}`);
    if (config) return ["java", flumeAgent(resolve(process.env.INIT_CWD ?? ".", config))];
    console.error("Flume will log what it gets on 127.0.0.1: Avro on 4141, Thrift on 4142, HTTP on 4143.");
    return ["java", flumeAgent(join(import.meta.dirname, "flume/playground.conf"))];
  },
};

const [name, config] = process.argv.slice(2);
try {
  if (!Object.hasOwn(services, name))
    throw new Error(`Usage: npm run service -- ${Object.keys(services).join("|")} [CONFIG]`);
  const service = spawn(...services[name](config), { stdio: "inherit" });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => service.kill());
  const [code] = await once(service, "exit");
  process.exitCode = service.killed ? 0 : (code ?? 1);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
