import { field, JavaZone, z } from "@millrace/core";
import { keepFieldsField } from "./bodies.ts";
import { CustomFormat, type FormatConfig } from "./custom-format.ts";
import { SINGLE_PORT } from "./dialect.ts";
import type { ParserSettings } from "./parser.ts";

/** The keys of all three sources. */
export const commonConfig = z.object({
  host: field.word().optional().describe("The host name or address to listen on. By default, every address."),
  keepFields: keepFieldsField,
  clientIPHeader: field.word().optional().describe("A header to set to the sender's address."),
  clientHostnameHeader: field
    .word()
    .optional()
    .describe("A header to set to the sender's name, by reverse DNS."),
  timeZone: field
    .parsed({ syntax: "word", shape: "time zone" }, (id) => new JavaZone(id))
    .optional()
    .describe(
      "The zone of stamps that name none. By default the agent's, but UTC for `multiport_syslogtcp`.",
    ),
});

export function singlePortSettings(config: z.output<typeof commonConfig> & FormatConfig): ParserSettings {
  const zone = config.timeZone ?? new JavaZone();
  return { dialect: SINGLE_PORT, keepFields: config.keepFields, zone, format: CustomFormat.of(config, zone) };
}
