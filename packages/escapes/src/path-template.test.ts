import { posix } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { PathTemplate } from "./index.ts";

function pathFor(text, headers) {
  const template = new PathTemplate(text, { allowsColons: false, reservedBytes: 30 });
  const { directory, name } = template.placeOf(template.expand(headers));
  return directory + name;
}

test.each([
  ["/logs/%{a}/f", "x/y z", "/logs/x/y z/f"],
  ["/logs/%{a}/f", "/var/log/app.log", "/logs/var/log/app.log/f"],
  ["/logs/%{a}/f", "../../etc", "/logs/%2E./%2E./etc/f"],
  ["/logs/.%{a}/f", ".", "/logs/%2E./f"],
  ["/logs/%{a}/f", "host:80\0\n", "/logs/host%3A80%00%0A/f"],
  ["/logs/%{a}/f", ".snapshot", "/logs/%2Esnapshot/f"],
  ["/logs/%{a}/f", undefined, "/logs/unknown/f"],
  ["/logs/app=%{a}/%{a}", "", "/logs/app=unknown/unknown"],
  ["/logs/x%{a}y/f-%{a}", undefined, "/logs/xy/f-"],
  ["../up/%{a}", "x/", "../up/x/unknown"],
])("%s with %j is %s", (text, a, expected) => {
  expect(pathFor(text, a === undefined ? {} : { a })).toBe(expected);
});

test("no value leads outside the base, or to a name that a file system refuses", () => {
  const piece = fc.constantFrom(".", "..", "/", "\0", ":", "%", "a", "日".repeat(90), "x/".repeat(80));
  const value = fc.array(piece, { maxLength: 30 }).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(value, value, (a, b) => {
      const path = pathFor("/base/%{a}%{b}/.%{a}/%{b}/%{a}", { a, b });
      const directory = posix.dirname(path);
      expect(posix.normalize(directory)).toBe(directory);
      expect(path).toMatch(/^\/base\/[^\p{Cc}:]+$/u);
      expect(Buffer.byteLength(path)).toBeLessThan(2400);
      expect(Math.max(...directory.split("/").map((name) => Buffer.byteLength(name)))).toBeLessThan(256);
      expect(Buffer.byteLength(posix.basename(path))).toBeLessThan(226);
    }),
    { seed: 7, numRuns: 300 },
  );
});
