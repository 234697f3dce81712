import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { JavaRegex } from "./index.ts";

// Answers of java.util.regex in OpenJDK 17.0.15. `replaced` is null where replaceAll threw.
const recorded = readFileSync(new URL("fixtures/java17.jsonl", import.meta.url), "utf8")
  .trimEnd()
  .split("\n")
  .map((line) => JSON.parse(line));

function unlessRefused<T>(action: () => T): T | null {
  try {
    return action();
  } catch (error) {
    if (error instanceof SyntaxError && error.cause === undefined) return null;
    throw error;
  }
}

describe("as Java 17", () => {
  test.each(recorded.filter((row) => !row.error))(
    "runs $pattern",
    ({ pattern, replacement, groupCount, answers }) => {
      const regex = new JavaRegex(pattern);
      expect(regex.groupCount).toBe(groupCount);
      for (const answer of answers) {
        const { text } = answer;
        expect({
          text,
          matches: regex.matches(text),
          find: regex.find(text)?.map((group) => group ?? null) ?? null,
          replaced: unlessRefused(() => regex.replacer(replacement))?.(text) ?? null,
          split: regex.split(text),
        }).toEqual(answer);
        expect(regex.test(text)).toBe(answer.find !== null);
      }
    },
  );

  test.each(recorded.filter((row) => row.error))("refuses $pattern", ({ pattern }) => {
    expect(() => new JavaRegex(pattern)).toThrow(/, at (character \d+|the end) of the regular expression/);
  });
});

test("an error says what is wrong and where", () => {
  expect(() => new JavaRegex("\\Qab\\E(c")).toThrow(
    new SyntaxError("( is never closed, at character 7 of the regular expression \\Qab\\E(c"),
  );
});

test.each([
  ["\\X", "\\X"],
  ["\\b{g}", "\\b{g}"],
  ["\\N{SPACE}", "\\N{"],
  ["(?c)a", "(?c)"],
  ["\\Ga|b", "\\G"],
  ["[a&&]", "&&"],
  ["(?i)(a)\\1", "ignores case"],
  ["(a*)?\\1", "both unset and empty"],
  ["(a\\1?)+", "previous round"],
  ["(?<=a?+)b", "possessive matching in a look-behind"],
  ["(?<=(a)(?=\\1))", "in a look-behind"],
  ["(?>(?:|a)*)", "empty string first"],
  ["(?:a|^){2}", "empty in some places"],
  ["(".repeat(10_000), "nest more than"],
  ["[".repeat(10_000), "nest more than"],
  ["(a)".repeat(40_000), "too large"],
])("names what it cannot translate (%#)", (pattern, name) => {
  expect(() => new JavaRegex(pattern)).toThrow(name);
});

test("refuses to read only the groups that would differ from Java's", () => {
  const regex = new JavaRegex("((a)|b)+");
  expect(regex.matches("ab")).toBe(true);
  expect(regex.replacer("$1")("ab")).toBe("b");
  expect(() => regex.replacer("$2")).toThrow("Reading group 2");
  expect(() => regex.find("")).toThrow("Reading group 2");
  expect(() => new JavaRegex("(a*)+").find("")).toThrow("rounds can be empty");
  expect(() => new JavaRegex("(?<=(a{1,2}))b").find("")).toThrow("look-behind");
  expect(() => new JavaRegex("(?:|a)*").split("")).toThrow("empty string first");
});

test("options set flags that the pattern can clear", () => {
  const regex = new JavaRegex("a.(?-i)b", { dotAll: true, ignoreCase: true });
  expect([regex.matches("A\nb"), regex.matches("A\nB")]).toEqual([true, false]);
});

test("groupIndex finds Java's groups in the compiled expression", () => {
  const regex = new JavaRegex("a++(b)");
  expect(regex.compile("dg").exec("aab")?.indices?.[regex.groupIndex[1]]).toEqual([2, 3]);
});

test("an empty match never splits a character", () => {
  expect(new JavaRegex("x*").replacer("-")("😀")).toBe("-😀-");
  expect(new JavaRegex("\\B").test("a😀b")).toBe(false);
});

describe("properties", () => {
  const runs = { seed: 17, numRuns: 500 };
  const strings = (units: string[], maxLength = 8) =>
    fc.string({ unit: fc.constantFrom(...units), maxLength });

  test("any pattern is either translated or refused with a place", () => {
    const syntax = strings(
      [..."ab1^$&-[](){},?*+|\\<>=!:#xQEpi ".split(""), "(?", "(?x)", "&&", "\\1", "😀"],
      12,
    );
    fc.assert(
      fc.property(syntax, (pattern) => {
        const regex = unlessRefused(() => new JavaRegex(pattern));
        expect(regex?.matches("a") && !regex.test("a")).toBeFalsy();
      }),
      { ...runs, numRuns: 3000 },
    );
  });

  test("quoted text matches itself and no more", () => {
    const texts = fc
      .oneof(fc.string(), fc.string({ unit: "binary" }))
      .filter((text) => !text.includes("\\E"));
    fc.assert(
      fc.property(texts, (text) => {
        const regex = new JavaRegex(`(?x)\\Q${text}\\E`);
        expect([regex.matches(text), regex.matches(`${text}a`)]).toEqual([true, false]);
      }),
      runs,
    );
  });

  test("classes follow the algebra of sets", () => {
    const members = fc.constantFrom("a-c", "b", "\\d", "\\W", "\\p{Lu}", "\\P{L}", "[^\\p{Ll}]", "😀");
    const chars = fc.constantFrom("a", "b", "z", "É", "1", " ", "😀");
    fc.assert(
      fc.property(members, members, chars, (a, b, char) => {
        const has = (list: string) => new JavaRegex(`[${list}]`).matches(char);
        expect([has(a + b), has(`${a}&&${b}`), has(`^${a}${b}`)]).toEqual([
          has(a) || has(b),
          has(a) && has(b),
          !has(a) && !has(b),
        ]);
      }),
      runs,
    );
  });

  test("syntax that both languages share finds what RegExp finds", () => {
    const term = fc.tuple(
      fc.constantFrom("a", "b", ".", "[^a]", "(a|bc)", "(?:ab)"),
      fc.constantFrom("", "*", "+?", "?", "{1,2}"),
    );
    const patterns = fc.array(term, { maxLength: 4 }).map((terms) => terms.flat().join(""));
    fc.assert(
      fc.property(patterns, strings(["a", "b", "c"]), (pattern, text) => {
        expect(new JavaRegex(pattern).find(text)?.slice()).toEqual(new RegExp(pattern).exec(text)?.slice());
      }),
      runs,
    );
  });
});
