import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";

/** Puts the words of each `--options-file FILE` in its place. */
export function expandOptionsFiles(words: readonly string[]): string[] {
  const expanded: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const match = /^--?options-file(?:=(.*))?$/s.exec(words[at]!);
    if (!match) {
      expanded.push(words[at]!);
      continue;
    }
    const path = match[1] ?? words[++at];
    if (!path) throw new Error("--options-file needs a value: FILE");
    try {
      expanded.push(...parseOptionsFile(decodeText(readFileSync(path))));
    } catch (cause) {
      throw new Error(`--options-file ${path}`, { cause });
    }
  }
  return expanded;
}

/** The text of a file that a person saved, without a byte-order mark. */
export function decodeText(bytes: Uint8Array): string {
  if (bytes.includes(0) || !isUtf8(bytes)) throw new Error("it is not UTF-8 text: save it as UTF-8");
  return new TextDecoder().decode(bytes);
}

/** Each line is one word. `#` starts a comment line, a last `\` joins the next, and quotes around a line are dropped. */
export function parseOptionsFile(text: string): string[] {
  const words: string[] = [];
  let word = "";
  for (const [index, line] of text
    .split(/\r\n|[\r\n]/)
    .map((each) => each.trim())
    .entries()) {
    if (line === "" || line.startsWith("#")) continue;
    word += line;
    if (word.endsWith("\\")) {
      word = word.slice(0, -1);
      continue;
    }
    if (/^--?[a-z-]+\s/i.test(word))
      throw new Error(`line ${index + 1}: a flag and its value take a line each`);
    const quoted = /^(["'])(.*)\1$/s.exec(word);
    if (!quoted && /^(["'])(?!.*\1)/s.test(word)) throw new Error(`line ${index + 1}: a quote is not closed`);
    words.push(quoted?.[2] ?? word);
    word = "";
  }
  if (word !== "") throw new Error("its last line ends in \\");
  return words;
}
