export { HttpClient, type Answer, type HttpClientConfig, type HttpClientOptions } from "./client.ts";
export { headersField, headerValueField, parseEndpoint, timeoutField } from "./fields.ts";
