/** Names that mark a key's or a variable's value as a secret. */
export const SECRET_NAME =
  /pass(?:word|wd|phrase)|secret|token|credential|(?:api|access|private)[._-]?key|(?:^|[._:-])pass$|[._-]pwd?$/i;

/** Masking a shorter text wherever it occurs would garble every message, and give it away. */
const SHORTEST_MASKED = 4;

/** Masks each secret in a text. */
export function redact(text: string, secrets: Iterable<string>): string {
  for (const secret of [...secrets].sort((a, b) => b.length - a.length)) {
    if (secret.length >= SHORTEST_MASKED) text = text.replaceAll(secret, "****");
  }
  return text;
}
