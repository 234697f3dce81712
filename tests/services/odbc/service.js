// PostgreSQL, reached through unixODBC and Debian's odbc-postgresql.

import { startPostgres } from "../postgres/service.js";

export { playground } from "../postgres/service.js";

export async function startOdbc() {
  const server = await startPostgres({ fsync: "off" });
  const keywords = `Server=127.0.0.1;Port=${server.port};Database=postgres;BoolsAsChar=0;UseDeclareFetch=1;CommLog=0`;
  return { ...server, url: `jdbc:odbc:Driver={PostgreSQL Unicode};${keywords}` };
}
