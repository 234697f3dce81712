import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { afterAll } from "vitest";
import sqlite from "../plugins/sqlite/dist/index.js";
import { testAgentOn } from "./sql-agent.ts";

// SQLite's library closes a file only once its statements are collected.
setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");
const collecting = setInterval(() => collect(), 300);
afterAll(() => clearInterval(collecting));

testAgentOn(sqlite, (directory) => ({ url: `jdbc:sqlite:${directory}/test.db` }));
