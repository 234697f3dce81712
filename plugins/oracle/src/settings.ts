import type { ConnectOptions } from "@millrace/sql-connector";
import type { ConnectionAttributes } from "oracledb";

/** From `jdbc:oracle:thin:[USER/PASSWORD]@` and `HOST:PORT:SID`, `//HOST:PORT/SERVICE`, a descriptor or a TNS name. */
export function settingsOf({ url, user, password, properties = {} }: ConnectOptions): ConnectionAttributes {
  const [, ownUser, ownPassword, address] = /^jdbc:oracle:\w+:(?:([^/@]+)\/(.*))?@([^@]+)$/is.exec(url) ?? [];
  if (!address)
    throw new Error(
      "the URL must be jdbc:oracle:thin:@//HOST:PORT/SERVICE or jdbc:oracle:thin:@HOST:PORT:SID",
    );
  const [, host, port, sid] = /^(?:\/\/)?([\w.-]+):(\d+):([\w$#.]+)$/.exec(address) ?? [];
  return {
    user: user ?? ownUser ?? properties["user"],
    password: password ?? ownPassword?.replace(/^"(.*)"$/s, "$1") ?? properties["password"],
    connectString: sid
      ? `(DESCRIPTION=(ADDRESS=(PROTOCOL=TCP)(HOST=${host})(PORT=${port}))(CONNECT_DATA=(SID=${sid})))`
      : address.replace(/^\/\//, ""),
  };
}
