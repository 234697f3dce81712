// Other people's readers and writers of the file formats. They are programs, not servers.

import { execFile, execFileSync } from "node:child_process";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { fetched, fetchJars } from "../fetch.js";
import { withHadoopJars } from "../hadoop/jars.js";

const PYARROW = "pyarrow==18.1.0";

const run = async (...command) => (await promisify(execFile)(...command)).stdout;

/** Runs Formats.java. */
export function hadoop(...args) {
  const options = withHadoopJars();
  const extra = join(fetchJars(join(import.meta.dirname, "pom.xml")), "lib", "*");
  const classPath = [options[options.indexOf("-cp") + 1], extra].join(delimiter);
  return run("java", [...options, "-cp", classPath, join(import.meta.dirname, "Formats.java"), ...args]);
}

/** Runs parquet.py. */
export function pyarrow(...args) {
  const home = fetched("pyarrow", PYARROW, (target) =>
    execFileSync("python3", [
      "-m",
      "pip",
      "install",
      "--quiet",
      "--only-binary=:all:",
      "--target",
      target,
      PYARROW,
    ]),
  );
  const env = { ...process.env, PYTHONPATH: home };
  return run("python3", [join(import.meta.dirname, "parquet.py"), ...args], { env });
}
