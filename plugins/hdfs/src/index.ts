import { definePlugin } from "@millrace/core";
import { hdfsFileSystem } from "./file-system/index.ts";
import { hdfsSink } from "./sink/index.ts";

export default definePlugin({ components: [hdfsSink, hdfsFileSystem] });
