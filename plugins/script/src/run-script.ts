import { isUtf8 } from "node:buffer";
import { types } from "node:util";
import {
  Batch,
  Column,
  describeError,
  overlay,
  Rejections,
  unwatched,
  type HeaderValues,
} from "@millrace/core";
import type { ScriptEvent, ScriptResult } from "./load-script.ts";

const LONGEST_REASON = 200;

/** An event that a script returned, checked and copied. */
interface Output {
  readonly row: number;
  /** Undefined if it is unchanged. */
  readonly body: string | Buffer | undefined;
  /** A name, its value, and so on. */
  readonly headers: readonly string[];
}

/** Calls `script` once for each event. An event on which it throws, or returns nonsense, is rejected. */
export function runScript(
  script: (event: ScriptEvent) => ScriptResult,
  batch: Batch,
  form: "text" | "bytes",
  reject: (rows: readonly number[], reason: string) => void,
): Batch {
  const outputs: Output[] = [];
  const rejections = new Rejections();
  const names = [...batch.headers.keys()];
  for (let row = 0; row < batch.length; row++) {
    // Other channels and a retry may share the batch's bytes, so a script gets a copy.
    const body = form === "text" ? batch.bodies.text(row)! : Buffer.from(batch.body(row));
    const event: ScriptEvent = { headers: headersOf(batch, row, names), body };
    const count = outputs.length;
    try {
      for (const returned of eventsOf(script(event), event)) {
        outputs.push({
          row,
          body: changedBody(returned.body ?? event.body, body, batch, row),
          headers: listHeaders(returned.headers ?? event.headers),
        });
      }
    } catch (error) {
      outputs.length = count;
      rejections.add(row, `the script failed: ${describeError(error).slice(0, LONGEST_REASON)}`);
    }
  }
  rejections.report(reject);
  return assemble(batch, outputs);
}

/** Inherits nothing, so any name is ordinary data; unlike `Object.create(null)`, V8 keeps it fast. */
const NOTHING = Object.create(null) as object;

function headersOf(batch: Batch, row: number, names: readonly string[]): Record<string, string> {
  const headers = Object.create(NOTHING) as Record<string, string>;
  for (const name of names) {
    const value = batch.header(row, name);
    if (value !== undefined) headers[name] = value;
  }
  return headers;
}

function eventsOf(result: unknown, given: ScriptEvent): readonly Partial<ScriptEvent>[] {
  if (result === undefined || result === true || result === given) return [given];
  if (result === null || result === false) return [];
  const events: unknown[] = Array.isArray(result) ? result : [result];
  for (const event of events) {
    if (typeof event === "object" && event !== null && ("body" in event || "headers" in event)) continue;
    if (types.isPromise(event)) void unwatched(event);
    throw new Error("it must return an event as { headers, body }, an array of them, null or nothing");
  }
  return events as Partial<ScriptEvent>[];
}

function changedBody(body: unknown, given: string | Buffer, batch: Batch, row: number): Output["body"] {
  if (types.isUint8Array(body)) return Buffer.from(body);
  if (typeof body !== "string") throw new Error("a body must be a string or a Buffer");
  if (body === given) return undefined;
  if (body.includes("\uFFFD") && !isUtf8(batch.body(row))) {
    throw new Error("it changed a body that is not UTF-8, which would garble it; set body = bytes");
  }
  return body;
}

function listHeaders(headers: unknown): string[] {
  if (typeof headers !== "object" || Symbol.iterator in headers!)
    throw new Error("headers must be a plain object");
  const list: string[] = [];
  for (const name of Object.keys(headers!)) {
    const value = (headers as ScriptEvent["headers"])[name];
    if (value === undefined || value === null) continue;
    if (typeof value === "object" || typeof value === "function") {
      throw new Error(`the header ${name} must be a string, a number or a boolean`);
    }
    list.push(name, String(value));
  }
  return list;
}

function assemble(batch: Batch, outputs: readonly Output[]): Batch {
  const values = new Map<string, (string | undefined)[]>();
  outputs.forEach(({ headers }, index) => {
    for (let at = 0; at < headers.length; at += 2) {
      let texts = values.get(headers[at]!);
      if (!texts)
        values.set(headers[at]!, (texts = Array<string | undefined>(outputs.length).fill(undefined)));
      texts[index] = headers[at + 1];
    }
  });
  const headers = new Map<string, HeaderValues>();
  for (const [name, texts] of values) {
    headers.set(name, texts.every((text) => text === texts[0]) ? texts[0]! : Column.from(texts));
  }
  const { bodies, origin } = batch.select(outputs.map(({ row }) => row));
  return new Batch(overlay(Column.from(outputs.map(({ body }) => body)), bodies), headers, origin);
}
