export * from "./connector.ts";
export * from "./queries.ts";
export * from "./rows.ts";
export * from "./statement.ts";
export * from "./url.ts";
export * from "./write-rows.ts";
