export type * from "./plan.ts";
export { RollingSink } from "./rolling-sink.ts";
