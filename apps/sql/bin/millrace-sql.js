#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";

// Otherwise V8 lets each thread's heap grow to four times what it holds, and Parquet's values fill that.
setFlagsFromString("--heap-growing-percent=25");

const { main } = await import("../dist/main.js");
process.exitCode = await main(process.argv.slice(2));
