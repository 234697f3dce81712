export { freePort } from "./free-port.ts";
export { TestAgent, type TestAgentOptions, type TextEvent } from "./test-agent.ts";

export { checkAdminPages } from "./checks/admin-pages.ts";
export { checkChannel, type ChannelCheck } from "./checks/channel.ts";
export { checkCodec, type CodecCheck } from "./checks/codec.ts";
export { checkConfigFilter, type ConfigFilterCheck } from "./checks/config-filter.ts";
export { checkFileSystem, type FileSystemCheck } from "./checks/file-system.ts";
export { checkHttpHandler, type HttpHandlerCheck } from "./checks/http-handler.ts";
export { checkDeserializer, type DeserializerCheck } from "./checks/deserializer.ts";
export { checkInterceptor, type InterceptorCheck } from "./checks/interceptor.ts";
export type { CheckOptions, Keys, Sandbox } from "./checks/options.ts";
export { checkRules, ConformanceError, type BrokenRule, type Rules } from "./checks/rules.ts";
export type { Trial } from "./checks/trial.ts";
export { checkSink, type SinkCheck } from "./checks/sink.ts";
export { checkSource, type SourceCheck } from "./checks/source.ts";
export { checkSelector, type SelectorCheck } from "./checks/selector.ts";
export { checkSerializer, type SerializerCheck } from "./checks/serializer.ts";
export { checkSinkProcessor, type SinkProcessorCheck } from "./checks/sink-processor.ts";
