import { maskUrl, parseServerUrl } from "@millrace/sql-connector";
import fc from "fast-check";
import { expect, test } from "vitest";
import { delimitersOf } from "../formats/delimiters.ts";
import { checkImportFlags, IMPORT_FLAGS } from "../import/flags.ts";
import { parseArguments } from "./arguments.ts";
import { decodeText, parseOptionsFile } from "./options-file.ts";

const parse = (line: string | string[]) =>
  parseArguments({ name: "import", flags: IMPORT_FLAGS }, typeof line === "string" ? line.split(" ") : line);

test.each(["-m 3", "--m 3", "-m3", "-m=3", "--num-mappers=3", "-num-mappers 3", '-m "3"', "-m 3 -m 4"])(
  "%s is three mappers",
  (line) => expect(parse(line).flags).toEqual({ "num-mappers": "3" }),
);

test("reads properties, a connector's flags, and values that start with a dash", () => {
  expect(parse("-Da=b=c -D d= --lastvalue -5 --password -mx -- --schema s")).toMatchObject({
    properties: { a: "b=c", d: "" },
    flags: { "last-value": "-5", password: "-mx", schema: "s" },
  });
});

test("a job's command follows -- or a tool's name with dashes", () => {
  const job = { name: "job", takesCommand: true, flags: { create: { value: "NAME", help: "" } } };
  for (const line of ["--create j -- import -m 1", "--create j --import -m 1"])
    expect(parseArguments(job, line.split(" ")).command).toEqual(["import", "-m", "1"]);
});

test.each([
  ["--table t --hcatalog-table t", "--hcatalog-table is not supported"],
  ["--table t --tabel=t", "no flag --tabel;"],
  ["--table --where x", "--table needs a value"],
  ["--query “select * from t”", "--query is in curly quotes"],
  ["--table t -m 0", "--num-mappers must be"],
  ["--table t --as-avrodatafile --as-parquetfile", "--as-avrodatafile and --as-parquetfile"],
  ["--table t --append --delete-target-dir", "--delete-target-dir and --append"],
  ["--table t --incremental append", "--incremental needs --check-column"],
  ["--table t --fields-terminated-by \\x01", "--fields-terminated-by must be one character"],
  ["--query select --target-dir d", "$CONDITIONS"],
  ["--query $CONDITIONS --target-dir d", "--split-by"],
])("%s is refused", (line, message) => {
  expect(() => checkImportFlags(parse(`--connect jdbc:x:y ${line}`))).toThrow(message);
});

test.each([
  "--password my s3cret",
  "--password my -s3cret",
  "--pasword=s3cret",
  "-P s3cret",
  "-ps3cret",
  "--passwords3cret",
])("the error for %s does not show the password", (line) =>
  expect(() => parse(line)).toThrow(/^(?!.*s3cret)/),
);

test.each([
  "jdbc:postgresql://h/d?user=u&password=s3;cret&ssl=true",
  "jdbc:sqlserver://h:1433; username=u; password={s3;cret};database=d",
  "jdbc:oracle:thin:u/s3cret@h:1521/x",
  "jdbc:mysql://u:s3cret@h/d",
  "jdbc:db2://h:50000/d:password=s3cret;",
  "jdbc:odbc:DSN=x;PWD=s3cret",
])("the password of %s is masked", (url) => expect(maskUrl(url)).toMatch(/^(?!.*(s3|cret)).*\*\*\*/));

test.each(["h/d;user=u;password=s3cret", "h/d&password=s3cret", "h/d?user=u;password=s3cret"])(
  "the password of %s is not sent as part of a name, which the server's error would show",
  (rest) => expect(() => parseServerUrl({ url: `jdbc:mysql://${rest}` })).toThrow("must follow one ?"),
);

test("delimiters and null texts are read as Sqoop reads them", () => {
  const words =
    '--fields-terminated-by \\001 --lines-terminated-by \\0x1e --escaped-by \\\\ --enclosed-by \\"';
  expect(delimitersOf(parse(`${words} --null-string \\\\N --null-non-string \\N`), "output")).toEqual({
    field: "\u0001",
    line: "\u001e",
    escape: "\\",
    enclose: '"',
    enclosesAll: true,
    nullString: "\\N",
    nullNonString: "\\N",
  });
});

test("an options file has a word on each line, however it was saved", () => {
  const text =
    "\ufeff# nightly\r\nimport\r\n\r\n--where\r\n  a = 'x' \\\r\n  AND b\r\n--null-string\r\n''\r\n";
  expect(parseOptionsFile(decodeText(Buffer.from(text)))).toEqual([
    "import",
    "--where",
    "a = 'x' AND b",
    "--null-string",
    "",
  ]);
  expect(() => parseOptionsFile("import\n--table t")).toThrow("line 2");
  expect(() => decodeText(Buffer.from(text, "utf16le"))).toThrow("UTF-8");
});

test("any word within quotes comes back from an options file", () => {
  const property = fc.property(fc.array(fc.string()), (words) => {
    expect(parseOptionsFile(words.map((word) => `"${word}"`).join("\n"))).toEqual(words);
  });
  fc.assert(property, { seed: 9 });
});
