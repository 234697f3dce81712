import { validateHeaderName } from "node:http";
import { field, type z } from "@millrace/core";

/** Milliseconds that a timer can hold. */
export const timeoutField = (): z.ZodType<number, string> => field.integer({ min: 1, max: 2 ** 31 - 1 });

export const headerValueField = (secret = false): z.ZodType<string, string> =>
  field.parsed({ syntax: "text", shape: "text", secret }, (text) => {
    if (/[^\t\x20-\x7e]/.test(text)) throw new Error("an HTTP header can hold only printable ASCII");
    return text;
  });

/** For the key `headers.*`. */
export const headersField = (): z.ZodType<Map<string, string>, Map<string, string>> =>
  field
    .map(headerValueField(true))
    .superRefine(checkHeaderNames)
    .describe("More HTTP headers, such as `headers.Authorization`. Their values are never logged.");

export function parseEndpoint(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new Error("must be a URL that starts with http:// or https://");
  try {
    decodeURIComponent(url.username + url.password);
  } catch {
    throw new Error("a % in the user name or password must be written %25");
  }
  return url;
}

function checkHeaderNames(headers: ReadonlyMap<string, string>, context: z.RefinementCtx): void {
  for (const name of headers.keys()) {
    const report = (message: string) => context.addIssue({ code: "custom", path: [name], message });
    if (/^(content-(length|encoding)|transfer-encoding)$/i.test(name))
      report("the sink sets this header itself");
    try {
      validateHeaderName(name);
    } catch {
      report("this is not a valid name for an HTTP header");
    }
  }
}
