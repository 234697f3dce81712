export { adviseTls, explainTlsError } from "./advice.ts";
export { loadClientTls } from "./client.ts";
export { clientTlsFields, serverTlsFields, type ClientTlsConfig, type ServerTlsConfig } from "./fields.ts";
export { checkServerTls, loadServerTls } from "./server.ts";
