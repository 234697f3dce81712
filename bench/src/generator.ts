import { seededRandom } from "./random.ts";

const LEVELS = ["INFO", "INFO", "INFO", "INFO", "INFO", "WARN", "WARN", "ERROR"];
const SERVICES = ["billing", "search", "gateway", "inventory", "auth", "notifications", "media"];
const CLASSES = ["store.SegmentWriter", "http.RequestDispatcher", "pool.ConnectionPool", "jobs.Scheduler"];
const METHODS = ["GET", "GET", "GET", "POST", "PUT", "DELETE"];
const ROUTES = ["/api/v2/orders", "/static/img/thumbs", "/account/settings", "/health", "/catalog/items"];
const STATUSES = ["200", "200", "200", "200", "204", "301", "304", "404", "500"];
const CLIENTS = [
  "curl/8.5.0",
  "okhttp/4.12.0",
  "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0",
  "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/126.0 Safari/537.36",
];
const CITIES = ["Lisbon", "Nairobi", "Toronto", "Zürich", "São Paulo", "東京", "Αθήνα"].map((city) =>
  Buffer.from(city).toString("latin1"),
);

/** An endless mix of application, JSON, access and system log lines. The same seed gives the same lines. */
export function* generateLines(seed: number): Generator<string> {
  const random = seededRandom(seed);
  const pick = <T>(choices: T[]) => choices[random(choices.length)]!;
  const id = () => (2 ** 28 + random(2 ** 28 * 3)).toString(16);
  const address = () => `10.${random(256)}.${random(256)}.${random(256)}`;
  const route = () => `${pick(ROUTES)}/${random(1e6)}`;

  let now = Date.UTC(2025, 0, 15);
  let time = "";
  const messages = [
    () => `Flushed segment ${id()} of ${random(1e8)} bytes to /var/lib/${pick(SERVICES)}/part-${random(512)}`,
    () => `Connection to ${address()}:${1024 + random(60000)} closed after ${random(90000)} ms, retrying`,
    () => `Task ${random(1e5)} finished`,
    () => `Request ${id()}-${id()} for ${route()} took ${random(3000)} ms (queue depth ${random(200)})`,
  ];
  const application = () =>
    `${time} ${pick(LEVELS)} [worker-${random(32)}] [${id()}${id()}] com.example.${pick(CLASSES)}: ${pick(messages)()}`;
  const json = () =>
    `{"time":"${time}","level":"${pick(LEVELS)}","service":"${pick(SERVICES)}","trace":"${id()}${id()}",` +
    `"city":"${pick(CITIES)}","msg":"${pick(messages)()}"}`;
  const access = () =>
    `${address()} - - [${time}] "${pick(METHODS)} ${route()} HTTP/1.1" ${pick(STATUSES)} ${random(2e5)} "-" ` +
    `"${pick(CLIENTS)}"`;
  const login = () =>
    `${time} node-${random(64)} sshd[${random(32768)}]: Accepted publickey for deploy from ${address()} ` +
    `port ${1024 + random(60000)} ssh2`;
  const kernel = () => `${time} node-${random(64)} kernel: eth${random(4)}: link is ${pick(["up", "down"])}`;
  const slowQuery = () =>
    `${time} WARN slow query: SELECT * FROM orders WHERE id IN (${Array.from({ length: 20 + random(200) }, id).join(", ")})`;
  const kinds = [
    application,
    application,
    application,
    application,
    json,
    access,
    access,
    login,
    login,
    kernel,
  ];

  for (let count = 0; ; count++) {
    if (count % 16 === 0) time = new Date((now += random(40))).toISOString();
    yield `${random(500) === 0 ? slowQuery() : pick(kinds)()}\n`;
  }
}
