const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;
const OPTION = String.raw`([\w.-]+)\s*=\s*(${QUOTED}|[^\s;"']+(?=[\s;]))`;
const ENTRY = new RegExp(
  String.raw`^\s*([\w.$]+)\s+(?:required|requisite|sufficient|optional)\s+((?:${OPTION}\s*)*);\s*$`,
  "is",
);
const ESCAPES: Readonly<Record<string, string>> = {
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

export const JAAS_EXAMPLE =
  'org.apache.kafka.common.security.plain.PlainLoginModule required username="NAME" password="SECRET";';

export interface Credentials {
  readonly username: string;
  readonly password: string;
}

/** Reads one JAAS entry. Its errors never quote it. */
export function parseJaas(text: string): Credentials {
  const [, module, optionsText] = ENTRY.exec(text) ?? [];
  if (module === undefined) throw new Error(`must have the form ${JAAS_EXAMPLE}`);
  if (!/\.(Plain|Scram)LoginModule$/.test(module))
    throw new Error("only PlainLoginModule and ScramLoginModule are supported");
  const options = new Map(
    Array.from(`${optionsText};`.matchAll(new RegExp(OPTION, "gs")), ([, name, value]) => [
      name!,
      unquoted(value!),
    ]),
  );
  if (options.get("tokenauth") === "true") throw new Error("delegation tokens are not supported");
  const [username, password] = [options.get("username"), options.get("password")];
  if (username === undefined || password === undefined)
    throw new Error("must give a username and a password");
  return { username, password };
}

/** As Java's StreamTokenizer reads a quoted text. */
function unquoted(value: string): string {
  if (!/^["']/.test(value)) return value;
  return value
    .slice(1, -1)
    .replace(/\\(?:([0-3][0-7]{0,2}|[4-7][0-7]?)|(.))/gs, (_, octal: string | undefined, other: string) =>
      octal ? String.fromCharCode(parseInt(octal, 8)) : (ESCAPES[other] ?? other),
    );
}
