import { definePlugin } from "@millrace/core";

export default definePlugin({ components: [] });
