import { setFlagsFromString } from "node:v8";

/** Each row group outlives the young generation, and a heap that may grow freely fills with spent ones. */
export function collectRowGroupsEarly(): void {
  setFlagsFromString("--heap-growing-percent=25");
}
