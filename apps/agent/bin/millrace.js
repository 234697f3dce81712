#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";

// V8 counts buffers against its small heap's limit, and would run a full collection for every few batches.
setFlagsFromString("--heap-growing-percent=400");
// An agent that has only started has nothing to give back. This must be set before its modules load.
setFlagsFromString("--no-memory-reducer-for-small-heaps");
// A young generation that stays small is collected often, which frees spent buffers sooner.
setFlagsFromString("--semi-space-growth-factor=1");

const { main } = await import("../dist/main.js");
await main(process.argv.slice(2));
