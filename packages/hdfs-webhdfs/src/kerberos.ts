// SPNEGO through the system's MIT Kerberos library. It is called directly, so nothing is compiled at install, and each
// login names its own keytab instead of setting variables for the whole process.

import { createHash } from "node:crypto";
import { access, constants } from "node:fs/promises";
import { promisify } from "node:util";
import { WebHdfsError } from "./errors.ts";
import type { KerberosAuth } from "./types.ts";

const LIBRARY = "libgssapi_krb5.so.2";
const INITIATE = 1;
const MECHANISM_CODE = 2;
const GENERAL_CODE = 1;
const ERROR_BITS = 0xffff_0000;

const KERBEROS = Buffer.from("2a864886f712010202", "hex");
const PRINCIPAL_NAME = Buffer.from("2a864886f71201020201", "hex");
const SERVICE_NAME = Buffer.from("2a864886f71201020104", "hex");
const SPNEGO = Buffer.from("2b0601050502", "hex");

type Handle = [unknown];
type Output = { length?: number; value?: unknown };

async function load() {
  const { default: koffi } = await import("koffi");
  const library = koffi.load(LIBRARY);
  const buffer = koffi.pointer(koffi.struct({ length: "size_t", value: "void *" }));
  const oid = koffi.pointer(koffi.struct({ length: "uint32_t", elements: "void *" }));
  const oids = koffi.pointer(koffi.struct({ count: "size_t", elements: oid }));
  const setting = koffi.pointer(koffi.struct({ key: "str", value: "str" }));
  const store = koffi.pointer(koffi.struct({ count: "uint32_t", elements: setting }));
  const [word, handle] = ["uint32_t", "void *"];
  const changed = koffi.inout(koffi.pointer(handle));
  const bind = (name: string, ...parameters: Parameters<typeof koffi.out>[0][]) =>
    library.func(`gss_${name}`, word, [koffi.out(koffi.pointer(word)), ...parameters]);
  const releaseBuffer = bind("release_buffer", buffer);
  return {
    importName: bind("import_name", buffer, oid, changed),
    acquire: bind("acquire_cred_from", handle, word, oids, "int", store, changed, handle, handle),
    // prettier-ignore
    initiate: bind("init_sec_context",
      handle, changed, handle, oid, word, word, handle, handle, handle, koffi.out(buffer), handle, handle),
    display: bind("display_status", word, "int", handle, koffi.pointer(word), koffi.out(buffer)),
    releaseName: bind("release_name", changed),
    releaseCredential: bind("release_cred", changed),
    deleteContext: bind("delete_sec_context", changed, handle),
    /** Copies what the library allocated, and frees it. */
    take(output: Output): Buffer {
      const bytes = Buffer.from(
        output.length ? koffi.view(output.value, output.length).slice(0) : new ArrayBuffer(0),
      );
      releaseBuffer([0], output);
      return bytes;
    },
  };
}

let loaded: ReturnType<typeof load> | undefined;
let queue: Promise<unknown> = Promise.resolve();

/**
 * A token for `HTTP/host`. The library logs in from the keytab, keeps the tickets in memory, and logs in again once
 * they are half spent. Calls take turns, so a silent KDC holds up one of Node's worker threads and no more.
 */
export function spnegoToken(auth: KerberosAuth, host: string): Promise<Buffer> {
  const token = queue.then(async () => wrap(await kerberosToken(auth, host)));
  queue = token.catch(() => {});
  return token;
}

async function kerberosToken({ principal, keytab }: KerberosAuth, host: string): Promise<Buffer> {
  const gss = await (loaded ??= load()).catch((cause: unknown) => {
    const needs = `the optional package koffi, and MIT Kerberos's ${LIBRARY} (libgssapi-krb5-2 or krb5-libs)`;
    throw new WebHdfsError("EAUTH", `Kerberos needs ${needs}`, { cause });
  });
  if (keytab !== undefined)
    await access(keytab, constants.R_OK).catch((cause: unknown) => {
      throw new WebHdfsError("EAUTH", "the keytab cannot be read", { cause });
    });

  const call = async (what: string, method: typeof gss.acquire, ...values: unknown[]) => {
    const minor: [number] = [0];
    const major = (await promisify(method.async)(minor, ...values)) as number;
    if ((major & ERROR_BITS) === 0) return;
    const text: Output = {};
    gss.display([0], minor[0] || major, minor[0] ? MECHANISM_CODE : GENERAL_CODE, null, [0], text);
    throw new WebHdfsError("EAUTH", `${what} failed: ${gss.take(text).toString()}`);
  };
  const importName = (text: string, type: Buffer, name: Handle) => {
    const value = Buffer.from(text);
    return call(
      `reading the name ${text}`,
      gss.importName,
      { length: value.length, value },
      oidOf(type),
      name,
    );
  };

  const [user, server, credential, context]: [Handle, Handle, Handle, Handle] = [
    [null],
    [null],
    [null],
    [null],
  ];
  try {
    if (principal !== undefined) await importName(principal, PRINCIPAL_NAME, user);
    await importName(`HTTP@${host}`, SERVICE_NAME, server);
    const login = `the Kerberos login${principal ? ` of ${principal}` : ""} from ${keytab ?? "the ticket cache"}`;
    const mechanisms = { count: 1, elements: oidOf(KERBEROS) };
    const store = keytab === undefined ? null : storeOf(principal, keytab);
    await call(login, gss.acquire, user[0], 0, mechanisms, INITIATE, store, credential, null, null);
    const token: Output = {};
    // With no flags, our credentials are not delegated to the server.
    const values = [
      credential[0],
      context,
      server[0],
      oidOf(KERBEROS),
      0,
      0,
      null,
      null,
      null,
      token,
      null,
      null,
    ];
    await call(`getting a Kerberos ticket for HTTP/${host}`, gss.initiate, ...values);
    return gss.take(token);
  } finally {
    gss.deleteContext([0], context, null);
    gss.releaseCredential([0], credential);
    for (const name of [user, server]) gss.releaseName([0], name);
  }
}

function oidOf(elements: Buffer) {
  return { length: elements.length, elements };
}

function storeOf(principal: string | undefined, keytab: string) {
  const cache = createHash("sha256").update(`${principal}\n${keytab}`).digest("hex");
  const elements = [
    { key: "client_keytab", value: `FILE:${keytab}` },
    { key: "ccache", value: `MEMORY:${cache}` },
  ];
  return { count: elements.length, elements };
}

/** RFC 4178's NegTokenInit. Left to the library, every failure would read "cannot find mechanisms to negotiate". */
function wrap(token: Buffer): Buffer {
  const mechanisms = der(0xa0, der(0x30, der(0x06, KERBEROS)));
  return der(0x60, der(0x06, SPNEGO), der(0xa0, der(0x30, mechanisms, der(0xa2, der(0x04, token)))));
}

function der(tag: number, ...parts: Buffer[]): Buffer {
  const content = Buffer.concat(parts);
  const digits: number[] = [];
  for (let rest = content.length; rest > 0; rest >>= 8) digits.unshift(rest & 0xff);
  const length = content.length < 0x80 ? [content.length] : [0x80 | digits.length, ...digits];
  return Buffer.concat([Buffer.from([tag, ...length]), content]);
}
