import { readFileSync } from "node:fs";

type TypesByKind = Readonly<Partial<Record<string, readonly string[]>>>;

interface CatalogueEntry {
  readonly provides: TypesByKind;
  /** The other packages of ours that it depends on, however indirectly. Peers are not among them. */
  readonly needs: readonly string[];
}

/** Millrace's own plugins and optional libraries, by package name. The file is generated from their manifests. */
export function readCatalogue(): Map<string, CatalogueEntry> {
  return new Map(Object.entries(readData("catalogue.json") as Record<string, CatalogueEntry>));
}

/** The package of ours that provides a type. A stranger's package is never guessed. */
export function packageFor(kind: string, type: string): string | undefined {
  return [...readCatalogue()].find(([, { provides }]) => lists(provides, kind, type))?.[0];
}

/** What to do about a type that is not installed, if it is ours or Flume's. `folder` is where it should go. */
export function adviceFor(kind: string, type: string, folder?: string): string | undefined {
  const name = packageFor(kind, type);
  if (name) return `install it with: millrace plugins add ${folder ? `--dir ${quoted(folder)} ` : ""}${name}`;
  return lists(readData("missing-flume-types.json") as TypesByKind, kind, type)
    ? "it is one of Flume's that this release of Millrace does not have. Choose another from `millrace plugins list`, or leave this part to a Flume agent and link the two with avro"
    : undefined;
}

function lists(types: TypesByKind, kind: string, type: string): boolean {
  return types[kind]?.some((name) => name.toLowerCase() === type.toLowerCase()) ?? false;
}

export function quoted(path: string): string {
  return /^[\w@./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}

function readData(name: string): unknown {
  return JSON.parse(readFileSync(new URL(`../../data/${name}`, import.meta.url), "utf8"));
}
