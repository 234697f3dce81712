import { posix } from "node:path";

const API = "/webhdfs/v1";

export type Query = Readonly<Record<string, string | number | boolean | undefined>>;

/** The root of the API at a configured address. A faulty one is not quoted, since it may hold a secret. */
export function apiRoot(address: string): URL {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new TypeError("a WebHDFS address is a URL that starts with http:// or https://");
  if (url.username || url.password || url.search || url.hash)
    throw new TypeError("a WebHDFS address may hold no user, password or query");
  url.pathname = url.pathname.replace(/(\/webhdfs(\/v1)?)?\/*$/, API);
  return url;
}

/** Whether the API lies below a prefix, as it does behind Knox. */
export function hasPrefix(root: URL): boolean {
  return root.pathname !== API;
}

/** Resolves `.` and `..` as Hadoop does, so that no path leads out of the API. */
export function normalPath(path: string): string {
  if (!path.startsWith("/")) throw new TypeError(`an HDFS path starts with a slash, and ${path} does not`);
  return posix.normalize(path).replace(/(?<=.)\/$/, "");
}

export function urlOf(root: URL, path: string, query: Query): URL {
  const search = Object.entries(query)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${encodeURIComponent(value!)}`);
  return new URL(
    `${root.href}${normalPath(path).split("/").map(encodeURIComponent).join("/")}?${search.join("&")}`,
  );
}
