// A schema's keys as a program gives them. The result names no type of zod's or of the plugin's own, so that a
// plugin's declarations can spell it out whatever its files import.

import type { z } from "zod";
import type { Configured, Kind, Kinds } from "./define.ts";

/** Stands for one component of a kind, or for several by name, out of those that an agent has. */
export interface NestedKey<K, Count extends "one" | "many"> {
  readonly nests: K;
  readonly count: Count;
}

export type KeysOf<Shape> = Flat<
  { [Key in keyof Shape as Key extends RequiredIn<Shape> ? Key : never]: ValueFor<z.output<Shape[Key]>> } & {
    [Key in keyof Shape as Key extends RequiredIn<Shape> ? never : Spelling<Key>]?: ValueFor<
      z.output<Shape[Key]>
    >;
  }
>;

type Flat<T> = T extends unknown ? { [Key in keyof T]: T[Key] } : never;

/** Only a key that is read from text can be required: maps may be empty, and nested components have defaults. */
type RequiredIn<Shape> = {
  [Key in keyof Shape]: [z.input<Shape[Key]>] extends [string] ? Key : never;
}[keyof Shape];

type Spelling<Key> = Key extends `${infer Prefix}.*` ? `${Prefix}.${string}` : Key;

type ValueFor<Output> = unknown extends Output
  ? unknown
  : Output extends undefined | boolean | string
    ? Output
    : Output extends number
      ? number | string
      : Output extends Configured<infer Instance, never>
        ? NestedKey<KindOf<Instance>, "one">
        : Output extends ReadonlyMap<string, infer Member>
          ? [Member] extends [Configured<infer Instance, never>]
            ? NestedKey<KindOf<Instance>, "many">
            : ValueFor<Member>
          : Output extends readonly (infer Item extends string | number)[]
            ? readonly Item[] | string
            : string;

type KindOf<Instance> = {
  [K in Kind]: [Instance, Kinds[K]["instance"]] extends [Kinds[K]["instance"], Instance] ? K : never;
}[Kind];
