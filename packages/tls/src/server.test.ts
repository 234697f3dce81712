import { once } from "node:events";
import { join } from "node:path";
import { connect, createServer } from "node:tls";
import { afterEach, expect, test, vi } from "vitest";
import { loadServerTls } from "./index.ts";

const at = (name) => join(import.meta.dirname, "../fixtures", name);
const store = (name, keys) => ({
  ssl: true,
  keystore: at(name),
  "keystore-password": "store-secret",
  ...keys,
});

afterEach(() => vi.unstubAllEnvs());

/** What a client negotiates, or "refused". */
async function handshake(config, client) {
  const server = createServer(await loadServerTls(config)).listen(0, "127.0.0.1");
  await once(server, "listening");
  const socket = connect({
    host: "127.0.0.1",
    port: server.address().port,
    rejectUnauthorized: false,
    ...client,
  });
  try {
    await once(socket, "secureConnect");
    const { standardName: suite } = socket.getCipher();
    return { name: socket.getPeerCertificate().subject.CN, protocol: socket.getProtocol(), suite };
  } catch {
    return "refused";
  } finally {
    socket.destroy();
    server.close();
  }
}

test.each([
  ["store.jks", "localhost"],
  ["elliptic.jks", "elliptic"],
  ["keytool.p12", "localhost"],
  ["java8.p12", "localhost"],
  ["openssl.p12", "localhost"],
])("%s serves its certificate, and a wrong password is named", async (file, name) => {
  expect(await handshake(store(file))).toMatchObject({ name, protocol: "TLSv1.3" });
  await expect(loadServerTls(store(file, { "keystore-password": "wrong" }))).rejects.toThrow(
    "check keystore-password",
  );
});

test("PEM files serve their certificate", async () => {
  expect(await handshake(store("certificate.pem", { "keystore-key": at("key.pem") }))).toMatchObject({
    name: "localhost",
  });
});

test.each([
  ["certificate.pem", "no private key"],
  ["trust.jks", "no private key"],
  ["README.md", "not a JKS, PKCS12 or PEM file"],
  ["missing", "ENOENT"],
])("%s is refused with its cause", async (file, cause) => {
  await expect(loadServerTls(store(file))).rejects.toMatchObject({
    cause: { message: expect.stringContaining(cause) },
  });
});

test("Flume's environment variables stand in for keys", async () => {
  vi.stubEnv("FLUME_SSL_KEYSTORE_PATH", at("store.jks"));
  vi.stubEnv("FLUME_SSL_KEYSTORE_PASSWORD", "store-secret");
  vi.stubEnv("FLUME_SSL_EXCLUDE_PROTOCOLS", "SSLv3,TLSv1.3");
  expect(await handshake({ ssl: true })).toMatchObject({ protocol: "TLSv1.2" });
  expect(await loadServerTls({ ssl: false })).toBeUndefined();
});

test("a protocol that is not included is refused", async () => {
  const config = store("store.jks", { "include-protocols": ["TLSv1.3"] });
  expect(await handshake(config, { maxVersion: "TLSv1.2" })).toBe("refused");
});

test.each([
  ["TLS_AES_128_GCM_SHA256", "TLS_AES_128_GCM_SHA256"],
  ["TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384", "ECDHE-RSA-AES256-GCM-SHA384"],
  ["TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256", "ECDHE-RSA-CHACHA20-POLY1305"],
  ["TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA", "ECDHE-RSA-AES128-SHA"],
  ["TLS_RSA_WITH_AES_128_CBC_SHA256", "AES128-SHA256"],
])("%s can be included and excluded", async (suite, ciphers) => {
  const client = { ciphers, maxVersion: suite.includes("WITH") ? "TLSv1.2" : "TLSv1.3" };
  expect(await handshake(store("store.jks", { "include-cipher-suites": [suite] }))).toMatchObject({ suite });
  expect(await handshake(store("store.jks"), client)).toMatchObject({ suite });
  expect(await handshake(store("store.jks", { "exclude-cipher-suites": [suite] }), client)).toBe("refused");
});

test("a list of unknown suites does not fall back to the defaults", async () => {
  await expect(loadServerTls(store("store.jks", { "include-cipher-suites": ["TLS_NONE"] }))).rejects.toThrow(
    "leave none",
  );
});
