// `npm start -- ARGS` runs `millrace ARGS`, and `npm start` alone runs the demo.
await import(process.argv.length > 2 ? "../apps/agent/bin/millrace.js" : "./demo.js");
