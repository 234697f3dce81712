export type { EventInput } from "@millrace/core";
export { Client } from "./client.ts";
export type { ClientOptions } from "./options.ts";
export { optionsFromProperties } from "./properties.ts";
