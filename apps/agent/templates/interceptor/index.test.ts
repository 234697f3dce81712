import { deepEqual } from "node:assert/strict";
import { test } from "node:test";
import { checkInterceptor, TestAgent } from "@millrace/testkit";
import plugin from "./index.ts";

await test("keeps the rules of an interceptor", async () => {
  await checkInterceptor({ plugin, type: "my_type" });
});

await test("sets the header", async (context) => {
  const agent = new TestAgent({ plugins: [plugin] });
  context.after(() => agent.dispose());
  await agent.start("a.sources.r.interceptors = i\na.sources.r.interceptors.i.type = my_type");
  await agent.emit(["hello"]).safe;
  deepEqual(agent.events(), [{ headers: { size: "5" }, body: "hello" }]);
});
