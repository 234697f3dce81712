// The names that Sqoop gives a row's class and its fields, on which readers of its files depend.

import type { Arguments } from "../cli/arguments.ts";

const RESERVED = new Set(
  `abstract assert boolean break byte case catch char class const continue default do double else enum extends false
  final finally float for goto if implements import instanceof int interface long native new null package private
  protected public return short static strictfp super switch synchronized this throw throws transient true try void
  volatile while Text PROTOCOL_VERSION`.split(/\s+/),
);

export function javaIdentifier(name: string): string {
  const legal = name.replace(/\s/g, "").replace(/[^\p{L}\p{Nd}\p{Nl}\p{Mn}\p{Mc}\p{Sc}\p{Pc}]/gu, "_");
  return RESERVED.has(legal) || name.startsWith("_") || /^(\p{Nd}|$)/u.test(legal) ? `_${legal}` : legal;
}

export function avroIdentifier(name: string): string {
  return javaIdentifier(name).replace(/[^\p{L}\p{Nd}_]+/gu, "_");
}

export interface RecordName {
  /** Undefined for a query. */
  readonly table: string | undefined;
  readonly packageName: string | undefined;
  readonly className: string;
}

export function recordNameOf(args: Arguments): RecordName {
  args.atMostOne("class-name", "package-name");
  const table = args.text("table");
  const [, packageName = args.text("package-name"), className = javaIdentifier(table ?? "QueryResult")] =
    /^(?:(.+)\.)?(.+)$/.exec(args.text("class-name") ?? "") ?? [];
  return { table, packageName, className };
}
