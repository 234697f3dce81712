#!/usr/bin/env node
await import("@millrace/sql/bin/millrace-sql.js");
