import { definePlugin, defineSource, describeError, retryAfter, sleep, stopComponent } from "@millrace/core";
import type { SourceContext } from "@millrace/core";
import { pumpWhole } from "@millrace/lines";
import { advise, config, pumpSettingsOf, type Config } from "./config.ts";
import { runCommand } from "./run-command.ts";

/** Never rejects: the runner would answer an unclassified error by running the command again. */
async function supervise(settings: Config, context: SourceContext): Promise<void> {
  const { restart, restartThrottle } = settings;
  const { signal, log } = context;
  try {
    do {
      await runCommand(settings, context);
      if (!restart) return log.info("the command has ended, and restart is false");
      log.debug(`the command has ended, and runs again in ${restartThrottle} ms`);
      await sleep(restartThrottle, signal);
    } while (!signal.aborted);
  } catch (error) {
    const message = describeError(error);
    context.fail(restart ? retryAfter(restartThrottle, message) : stopComponent(message));
  }
}

const exec = defineSource({
  type: "exec",
  aliases: ["org.apache.flume.source.ExecSource"],
  config,
  advise,
  create(settings, context) {
    let running: Promise<void> | undefined;
    return {
      start() {
        running = supervise(settings, context);
      },
      stop: () => running,
      rehearse: (output) => pumpWhole(output, pumpSettingsOf(settings), context),
    };
  },
});

export default definePlugin({ components: [exec] });
