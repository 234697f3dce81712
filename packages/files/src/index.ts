export * from "./file-system.ts";
export { LocalFileSystem } from "./local-file-system.ts";
export { openFileSystem, parseLocation, type Location } from "./location.ts";
