import { defineInterceptor, definePlugin } from "@millrace/core";
import { config } from "./config.ts";
import { JsonInterceptor } from "./json-interceptor.ts";

export default definePlugin({
  components: [defineInterceptor({ type: "json", config, create: (keys) => new JsonInterceptor(keys) })],
});
