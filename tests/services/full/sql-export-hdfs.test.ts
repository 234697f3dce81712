import { expect, onTestFinished, test } from "vitest";
import { sqlWorkspace } from "../../sql-binary.ts";
import { startHadoop } from "../hadoop/service.js";

test("exports text and Parquet from HDFS", async () => {
  const cluster = await startHadoop();
  onTestFinished(() => cluster.stop());
  const { sqoop } = sqlWorkspace(["--connect", "jdbc:sqlite:shop.db"]);
  const options = { env: { HADOOP_CONF_DIR: cluster.confDir, HADOOP_USER_NAME: cluster.superuser } };
  await sqoop("eval", ["-e", "CREATE TABLE a AS SELECT 1 AS id, 'tea, green' AS item"]);
  await sqoop("eval", ["-e", "CREATE TABLE b (id INTEGER, item TEXT)"]);
  for (const [folder, flag] of [
    ["gzip", "-z"],
    ["parquet", "--as-parquetfile"],
  ])
    await sqoop(
      "import",
      ["--table", "a", "-m", "1", "--target-dir", `${cluster.uri}/shop/${folder}`, flag],
      options,
    );
  await sqoop("export", ["--table", "b", "--export-dir", "/shop/*"], options);
  const { stdout } = await sqoop("eval", ["-e", "SELECT item FROM b WHERE id = 1"]);
  expect(stdout.match(/tea, green/g)).toHaveLength(2);
}, 600_000);
