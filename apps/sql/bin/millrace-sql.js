#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";

// V8 counts buffers against its small heap's limit, and would run a full collection for every few blocks of rows.
setFlagsFromString("--heap-growing-percent=200");

const { main } = await import("../dist/main.js");
process.exitCode = await main(process.argv.slice(2));
