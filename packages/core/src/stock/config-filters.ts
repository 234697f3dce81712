import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { z } from "zod";
import { field } from "../config/field.ts";
import { defineConfigFilter, definePlugin } from "../plugin/define.ts";

const COMMAND_TIMEOUT_MS = 30_000;

const env = defineConfigFilter({
  type: "env",
  aliases: ["org.apache.flume.configfilter.EnvironmentVariableConfigFilter"],
  config: z.object({}),
  create: (_, context) => ({
    lookUp: (key) => (Object.hasOwn(context.env, key) ? context.env[key] : undefined),
  }),
});

const external = defineConfigFilter({
  type: "external",
  aliases: ["org.apache.flume.configfilter.ExternalProcessConfigFilter"],
  config: z.object({
    command: field
      .text()
      .describe(
        "Split at blanks and run with no shell, with the key as a last argument. Its first line is the value.",
      ),
    charset: field
      .choice("UTF-8", "ISO-8859-1", "US-ASCII")
      .default("UTF-8")
      .describe("Of the command's output."),
  }),
  create: ({ command, charset }, context) => ({
    async lookUp(key) {
      const [program = "", ...args] = command.split(/\s+/);
      const encoding = charset === "ISO-8859-1" ? "latin1" : "utf8";
      const running = promisify(execFile)(program, [...args, key], {
        encoding,
        env: context.env,
        timeout: COMMAND_TIMEOUT_MS,
        killSignal: "SIGKILL",
      });
      running.child.stdin?.end();
      // Node's own message quotes the command and what it printed, either of which may hold a secret.
      const { stdout } = await running.catch(
        ({ code, killed }: { code?: number | string; killed?: boolean }) => {
          const outcome =
            typeof code === "string"
              ? `could not be run (${code})`
              : killed
                ? "gave no answer in 30 seconds"
                : `exited with ${code}`;
          throw new Error(`${program} ${outcome}`);
        },
      );
      return stdout.split(/\r?\n/)[0];
    },
  }),
});

export default definePlugin({ components: [env, external] });
