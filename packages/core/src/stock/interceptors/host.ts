import { z } from "zod";
import { field } from "../../config/field.ts";
import { localHost } from "../../java/local-host.ts";
import { defineInterceptor } from "../../plugin/define.ts";
import { preserveExistingField, setHeader } from "./set-header.ts";

export const host = defineInterceptor({
  type: "host",
  aliases: ["org.apache.flume.interceptor.HostInterceptor$Builder"],
  config: z.object({
    hostHeader: field.text().default("host").describe("The header's name."),
    useIP: field
      .boolean()
      .default(true)
      .describe("Give this machine's address; if false, its canonical name."),
    preserveExisting: preserveExistingField(false),
  }),
  create({ hostHeader, useIP, preserveExisting }, { log }) {
    let value = "";
    return {
      async start() {
        value = await localHost(useIP, log);
      },
      intercept: (batch) => setHeader(batch, hostHeader, value, preserveExisting),
    };
  },
});
