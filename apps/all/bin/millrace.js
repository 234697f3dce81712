#!/usr/bin/env node
await import("@millrace/agent/bin/millrace.js");
