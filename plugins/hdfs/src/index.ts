import { definePlugin } from "@millrace/core";
import { hdfsFileSystem } from "./file-system/index.ts";

export default definePlugin({ components: [hdfsFileSystem] });
