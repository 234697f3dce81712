import { Batch, Column, defineHttpHandler, field, refuseRequest, z } from "@millrace/core";
import { checkCount } from "./limits.ts";

/** Jetty's limit, and so Flume's. */
const MAX_FORM_BYTES = 200_000;

export const blob = defineHttpHandler({
  type: "blob",
  aliases: ["org.apache.flume.source.http.BLOBHandler"],
  config: z.object({
    mandatoryParameters: field
      .names()
      .default([])
      .describe("A request whose query lacks one of these is refused."),
  }),
  create: ({ mandatoryParameters }) => ({
    events({ query, body }) {
      const headers = parametersIn(query);
      const missing = mandatoryParameters.find((name) => !headers.has(name));
      if (missing !== undefined) throw refuseRequest(`the query lacks the parameter ${missing}`);
      return [new Batch(Column.repeat(body, 1), headers)];
    },
  }),
});

export const morphlineBlob = defineHttpHandler({
  type: "morphline_blob",
  aliases: ["org.apache.flume.sink.solr.morphline.BlobHandler"],
  config: z.object({
    maxBlobLength: field
      .integer({ min: 1 })
      .default(100_000_000)
      .describe("Bytes. A larger body is refused."),
  }),
  create: ({ maxBlobLength }) => ({
    events({ query, body, headers: { "content-type": type } }) {
      if (body.length > maxBlobLength)
        throw refuseRequest(`the body is larger than maxBlobLength (${maxBlobLength} bytes)`, 413);
      const isForm =
        /^application\/x-www-form-urlencoded/i.test(String(type)) && body.length <= MAX_FORM_BYTES;
      const headers = parametersIn(isForm ? `${query}&${body.toString()}` : query);
      if (typeof type === "string" && !headers.has("Content-Type")) headers.set("Content-Type", type);
      return [new Batch(Column.repeat(body, 1), headers)];
    },
  }),
});

/** The first value of each. */
function parametersIn(query: string): Map<string, string> {
  const parameters = new Map<string, string>();
  for (const [name, value] of new URLSearchParams(query))
    if (!parameters.has(name)) parameters.set(name, value);
  checkCount("distinct header names", parameters.size);
  return parameters;
}
