import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { connect, createServer } from "node:tls";
import { expect, test } from "vitest";
import { loadClientTls, loadServerTls } from "./index.ts";

const at = (name) => join(import.meta.dirname, "../fixtures", name);
const key = (name) => ({ keystore: at(name), "keystore-password": "store-secret" });
const trust = (name) => ({ truststore: at(name), "truststore-password": "store-secret" });

async function isServed(serverKeys, clientKeys) {
  const options = await loadClientTls({ ssl: true, ...clientKeys });
  const server = createServer(await loadServerTls({ ssl: true, ...serverKeys }), (socket) =>
    socket.end("hello"),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const answer = await text(connect({ host: "127.0.0.1", port: server.address().port, ...options })).catch(
    String,
  );
  server.close();
  return answer === "hello";
}

test.each(["trust.jks", "store.jks", "keytool.p12", "java8.p12", "openssl.p12", "certificate.pem"])(
  "the truststore %s vouches for its own server and no other",
  async (name) => {
    expect(await isServed(key("store.jks"), trust(name))).toBe(true);
    expect(await isServed(key("elliptic.jks"), trust(name))).toBe(false);
  },
);

test("an unknown server is refused unless all are trusted", async () => {
  expect(await isServed(key("store.jks"), {})).toBe(false);
  expect(await isServed(key("store.jks"), { "trust-all-certs": true })).toBe(true);
});

test("a certificate must name the host, unless it is itself trusted or the check is off", async () => {
  expect(await isServed(key("issued.pem"), trust("trust.jks"))).toBe(false);
  expect(await isServed(key("issued.pem"), { ...trust("trust.jks"), "verify-hostname": false })).toBe(true);
  expect(await isServed(key("issued.pem"), trust("issued.pem"))).toBe(true);
});

test("a server with a truststore serves only clients that it vouches for", async () => {
  const server = { ...key("store.jks"), ...trust("trust.jks") };
  expect(await isServed(server, { ...trust("trust.jks"), ...key("issued.pem") })).toBe(true);
  expect(await isServed(server, { ...trust("trust.jks"), ...key("elliptic.jks") })).toBe(false);
  expect(await isServed(server, trust("trust.jks"))).toBe(false);
});

test("a JKS truststore needs no password, and a wrong one is named", async () => {
  expect(await isServed(key("store.jks"), { truststore: at("trust.jks") })).toBe(true);
  for (const name of ["trust.jks", "keytool.p12"]) {
    const config = { ssl: true, truststore: at(name), "truststore-password": "wrong" };
    await expect(loadClientTls(config)).rejects.toThrow("check truststore-password");
  }
});
