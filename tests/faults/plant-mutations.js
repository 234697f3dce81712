import { register } from "node:module";

register("./mutations.js", import.meta.url);
