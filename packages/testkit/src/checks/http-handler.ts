import { refusalStatusOf, type Batch, type HttpHandler, type HttpRequest } from "@millrace/core";
import { fingerprintsOf } from "./awkward-events.ts";
import type { CheckOptions } from "./options.ts";
import { checkRules } from "./rules.ts";
import type { Trial } from "./trial.ts";

const SIZES = [1, 20, 7];

export interface HttpHandlerCheck extends CheckOptions {
  /** Makes a request whose events hold these texts, in order. By default it is a POST to `/`. */
  readonly request: (
    texts: readonly string[],
  ) => Partial<Omit<HttpRequest, "body">> & { readonly body: Uint8Array | string };
}

/** Resolves to the rules that an HTTP handler keeps, or throws a `ConformanceError` that names those it breaks. */
export function checkHttpHandler(options: HttpHandlerCheck): Promise<string[]> {
  const requestOf = (texts: readonly string[]): HttpRequest => {
    const { body, ...rest } = options.request(texts);
    const usual = {
      method: "POST",
      path: "/",
      query: "",
      headers: {},
      charset: undefined,
      remoteAddress: "127.0.0.1",
    };
    return { ...usual, ...rest, body: Buffer.from(body) };
  };
  async function serveAtOnce(trial: Trial<"http_handler">, handler: HttpHandler): Promise<void> {
    const serve = (size: number): Promise<readonly Batch[]> =>
      trial.step("a request", () => handler.events(requestOf(trial.events.next(size))));
    trial.events.verify(
      (await Promise.all(SIZES.map(serve))).flat().flatMap((batch) => fingerprintsOf(batch)),
    );
  }

  return checkRules("http_handler", options, {
    "gives each request's events once and in order": (trial) =>
      serveAtOnce(trial, trial.component.create(trial.context)),
    "takes or refuses a malformed body, and goes on": async (trial) => {
      const handler = trial.component.create(trial.context);
      const sound = requestOf(["first", "second"]);
      const bodies = {
        "an empty body": Buffer.alloc(0),
        "a binary body": Buffer.from([0xff, 0, 0xc3, 0x28]),
        "half a body": sound.body.subarray(0, sound.body.length >> 1),
      };
      for (const [what, body] of Object.entries(bodies)) {
        await trial.step(what, async () => {
          try {
            await handler.events({ ...sound, body });
          } catch (error) {
            // A client takes any other answer for the server's fault, and sends the same again.
            const status = refusalStatusOf(error) ?? 500;
            if (status < 400 || status >= 500)
              throw new Error(`it would be answered with ${status}`, { cause: error });
          }
        });
      }
      await serveAtOnce(trial, handler);
    },
  });
}
