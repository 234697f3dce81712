// Once this module is imported, every import of core gets the agent's own copy. A plugin that is installed elsewhere
// then needs none, and never hands the agent a batch of another version's making.

import module from "node:module";
import { resolve } from "./share-core-hook.ts";

// Node 20 has only the older hooks, which cost a thread.
const { registerHooks } = module as { registerHooks?: (hooks: { resolve: typeof resolve }) => void };
if (registerHooks) registerHooks({ resolve });
else module.register("./share-core-hook.js", import.meta.url);
