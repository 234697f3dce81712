export { freePort } from "./free-port.ts";
export { TestAgent, type TestAgentOptions, type TextEvent } from "./test-agent.ts";
