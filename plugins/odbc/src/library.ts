// The ODBC driver manager's C functions, called through koffi, so that nothing is compiled at install.
// Lengths that are `SQLLEN` have 64 bits, and wide text is UTF-16, as in unixODBC and on Windows.

import { promisify } from "node:util";

const FILES: Partial<Record<string, string>> = { win32: "odbc32.dll", darwin: "libodbc.2.dylib" };
const [SMALL, INT, LENGTH, POINTER, HANDLE] = ["int16_t", "int32_t", "int64_t", "void *", "uintptr_t"];
const NAME = [POINTER, SMALL];

/** After the handle that each takes first. */
const SIGNATURES = {
  SetEnvAttr: [INT, HANDLE, INT],
  SetConnectAttrW: [INT, HANDLE, INT],
  DriverConnectW: [POINTER, ...NAME, ...NAME, POINTER, SMALL],
  GetInfoW: [SMALL, ...NAME, POINTER],
  Disconnect: [],
  PrepareW: [POINTER, INT],
  BindParameter: [SMALL, SMALL, SMALL, SMALL, LENGTH, SMALL, POINTER, LENGTH, POINTER],
  Execute: [],
  Cancel: [],
  FreeStmt: [SMALL],
  RowCount: [POINTER],
  NumResultCols: [POINTER],
  DescribeColW: [SMALL, ...NAME, POINTER, POINTER, POINTER, POINTER, POINTER],
  ColAttributeW: [SMALL, SMALL, ...NAME, POINTER, POINTER],
  Fetch: [],
  GetData: [SMALL, SMALL, POINTER, LENGTH, POINTER],
  TablesW: [...NAME, ...NAME, ...NAME, ...NAME],
  PrimaryKeysW: [...NAME, ...NAME, ...NAME],
  GetTypeInfoW: [SMALL],
};

/** These take the handle's kind before it. */
const KINDED_SIGNATURES = {
  AllocHandle: [POINTER],
  FreeHandle: [],
  EndTran: [SMALL],
  GetDiagRecW: [SMALL, POINTER, POINTER, ...NAME, POINTER],
};

type Name = keyof typeof SIGNATURES | keyof typeof KINDED_SIGNATURES;
type Argument = number | bigint | ArrayBufferView | null;
interface Native {
  (...values: Argument[]): number;
  /** Runs in another thread. */
  readonly later: (...values: Argument[]) => Promise<number>;
}
type Library = Record<Name, Native>;

export const [ENVIRONMENT, CONNECTION, STATEMENT] = [1, 2, 3];
export const NO_DATA = 100;
const [ODBC_VERSION, ODBC_3] = [200, 3];
const MESSAGE_CHARACTERS = 2048;

let loaded: Promise<Handle> | undefined;

/** The process's one environment. */
export function environment(): Promise<Handle> {
  loaded ??= load().then(
    (library) => {
      const handle = new Handle(library, 0, 0n).allocate(ENVIRONMENT);
      handle.call("SetEnvAttr", ODBC_VERSION, ODBC_3, 0);
      return handle;
    },
    (cause: unknown) => {
      loaded = undefined;
      throw new Error(
        "ODBC needs a driver manager, such as Debian's unixodbc, and the optional package koffi",
        { cause },
      );
    },
  );
  return loaded;
}

async function load(): Promise<Library> {
  const { default: koffi } = await import("koffi");
  const file = koffi.load(FILES[process.platform] ?? "libodbc.so.2");
  const bind = (signatures: Record<string, string[]>, first: string[]) =>
    Object.entries(signatures).map(([name, rest]) => {
      const native = file.func(`SQL${name}`, SMALL, [...first, ...rest]);
      const later = promisify(native.async);
      return [name, Object.assign((...values: Argument[]) => native(...values) as number, { later })];
    });
  return Object.fromEntries([
    ...bind(SIGNATURES, [HANDLE]),
    ...bind(KINDED_SIGNATURES, [SMALL, HANDLE]),
  ]) as Library;
}

/** A text and its length, as two arguments. */
export function wide(text: string | undefined): [Buffer | null, number] {
  return text === undefined ? [null, 0] : [Buffer.from(`${text}\0`, "utf16le"), text.length];
}

/** A call that fails throws the driver's message, with its SQLSTATE as the `code`. */
export class Handle {
  readonly #library: Library;
  readonly #kind: number;
  readonly #value: bigint;

  constructor(library: Library, kind: number, value: bigint) {
    this.#library = library;
    this.#kind = kind;
    this.#value = value;
  }

  allocate(kind: number): Handle {
    const out = new BigUint64Array(1);
    this.#check(this.#library.AllocHandle(kind, this.#value, out));
    return new Handle(this.#library, kind, out[0]!);
  }

  call(name: Name, ...values: Argument[]): number {
    return this.#check(this.#library[name](...this.#first(name), ...values));
  }

  /** For a call that may wait on the server. */
  async wait(name: Name, ...values: Argument[]): Promise<number> {
    return this.#check(await this.#library[name].later(...this.#first(name), ...values));
  }

  #first(name: Name): Argument[] {
    return name in KINDED_SIGNATURES ? [this.#kind, this.#value] : [this.#value];
  }

  #check(result: number): number {
    if (result >= 0) return result;
    const [state, message] = [Buffer.alloc(12), Buffer.alloc(2 * MESSAGE_CHARACTERS)];
    this.#library.GetDiagRecW(
      this.#kind,
      this.#value,
      1,
      state,
      new Int32Array(1),
      message,
      MESSAGE_CHARACTERS,
      new Int16Array(1),
    );
    const text = textIn(message).replace(/\s+/g, " ").trim() || "the ODBC driver failed, and gave no reason";
    throw Object.assign(new Error(text), { code: textIn(state) });
  }
}

/** Wide text, up to its terminator. */
export function textIn(buffer: Buffer): string {
  return buffer.toString("utf16le").split("\0")[0]!;
}
