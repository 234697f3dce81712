import { gunzipSync } from "node:zlib";
import { checkCodec } from "@millrace/testkit";
import { expect, test } from "vitest";

test("the built-in codecs keep the rules, under Flume's and Hadoop's names", async () => {
  expect(await checkCodec({ type: "GZIPCODEC", decode: gunzipSync })).toContain("makes a file of no bytes");
  expect(await checkCodec({ type: "org.apache.hadoop.io.compress.DefaultCodec" })).toContain(
    "makes a file of no bytes",
  );
}, 60_000);
