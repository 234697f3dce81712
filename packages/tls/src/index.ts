export { serverTlsFields, type ServerTlsConfig } from "./fields.ts";
export { checkServerTls, loadServerTls } from "./server.ts";
