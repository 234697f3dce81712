// A running agent's admin listener is found through `admin.json` in its state directory, which only its user can read.

import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { replaceFile, unlessMissing } from "@millrace/core";

export interface Contact {
  readonly url: string;
  readonly token: string;
}

const pathIn = (stateDirectory: string) => join(stateDirectory, "admin.json");

export function writeContact(stateDirectory: string, contact: Contact): Promise<void> {
  return replaceFile(pathIn(stateDirectory), JSON.stringify(contact), 0o600);
}

export function removeContact(stateDirectory: string): Promise<void> {
  return rm(pathIn(stateDirectory), { force: true });
}

export async function readContact(stateDirectory: string): Promise<Contact | undefined> {
  const text = await unlessMissing(readFile(pathIn(stateDirectory), "utf8"));
  return text === undefined ? undefined : (JSON.parse(text) as Contact);
}
