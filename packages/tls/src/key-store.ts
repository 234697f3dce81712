import { X509Certificate } from "node:crypto";
import { readFile } from "node:fs/promises";
import { createSecureContext, type SecureContextOptions } from "node:tls";
import { errorCode } from "@millrace/core";

const JKS_MAGIC = "feedfeed";
const DER_SEQUENCE = 0x30;
const PEM_CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

type StoreType = "JKS" | "PEM" | "PKCS12";

export interface KeyStore {
  readonly path: string;
  /** A PEM key that is not in the file at `path`. */
  readonly keyPath: string | undefined;
  readonly password: string | undefined;
}

/** The certificate chain and key in a store. As in Java, its content decides how it is read. */
export async function readIdentity(store: KeyStore): Promise<SecureContextOptions> {
  return readStore("keystore", store.path, (content, type) =>
    ({ JKS: fromJavaStore, PEM: fromPem, PKCS12: fromPkcs12 })[type](content, store),
  );
}

/** The certificates in a truststore. As in Java, that of a key counts too. */
export async function readTrusted(path: string, password: string | undefined): Promise<X509Certificate[]> {
  return readStore("truststore", path, async (content, type) => {
    const encoded = await certificatesIn(content, type, password);
    if (encoded.length === 0) throw new Error("it has no certificate");
    return encoded.map((certificate) => new X509Certificate(certificate));
  });
}

async function certificatesIn(content: Buffer, type: StoreType, password = ""): Promise<(Buffer | string)[]> {
  if (type === "PEM") return content.toString("latin1").match(PEM_CERTIFICATE) ?? [];
  const { default: jks } = await import("jks-js");
  if (type === "JKS")
    return jks
      .parseJks(content, password)
      .map((entry) => ("cert" in entry ? entry.cert : entry.chain[0]!).value);
  return Object.values(jks.toPem(content, password)).flatMap(({ ca, cert }) => ca ?? cert ?? []);
}

async function readStore<Content>(
  key: string,
  path: string,
  read: (content: Buffer, type: StoreType) => Promise<Content>,
): Promise<Content> {
  try {
    const content = await readFile(path);
    if (content.toString("hex", 0, 4) === JKS_MAGIC) return await read(content, "JKS");
    if (content.includes("-----BEGIN ")) return await read(content, "PEM");
    if (content[0] === DER_SEQUENCE) return await read(content, "PKCS12");
    throw new Error("it is not a JKS, PKCS12 or PEM file");
  } catch (cause) {
    const isLocked = /mac verify|bad decrypt|password|recover key/i.test(String(cause));
    throw new Error(`cannot use the ${key} ${path}${isLocked ? `; check ${key}-password` : ""}`, {
      cause,
    });
  }
}

async function fromPem(cert: Buffer, { keyPath, password }: KeyStore): Promise<SecureContextOptions> {
  const key = keyPath === undefined ? cert : await readFile(keyPath);
  if (!key.includes("PRIVATE KEY-----")) throw new Error("it has no private key; name one with keystore-key");
  return checked({ cert, key, passphrase: password });
}

async function fromPkcs12(pfx: Buffer, store: KeyStore): Promise<SecureContextOptions> {
  try {
    return checked({ pfx, passphrase: store.password });
  } catch (error) {
    // Java 8 encrypts certificates with RC2, which OpenSSL 3 has dropped.
    if (errorCode(error) !== "ERR_CRYPTO_UNSUPPORTED_OPERATION") throw error;
    return fromJavaStore(pfx, store);
  }
}

async function fromJavaStore(content: Buffer, { password = "" }: KeyStore): Promise<SecureContextOptions> {
  const { default: jks } = await import("jks-js");
  const entry = Object.values(jks.toPem(content, password)).find(({ key }) => key !== undefined);
  if (!entry) throw new Error("it has no private key");
  return checked({ cert: entry.cert, key: entry.key });
}

function checked(options: SecureContextOptions): SecureContextOptions {
  createSecureContext(options);
  return options;
}
