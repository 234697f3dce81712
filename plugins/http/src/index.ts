import { definePlugin } from "@millrace/core";
import { blob, morphlineBlob } from "./handlers/blob.ts";
import { json } from "./handlers/json.ts";
import { lines, ndjson } from "./handlers/lines.ts";
import { httpSink } from "./sink/sink.ts";
import { httpSource } from "./source/source.ts";

export default definePlugin({ components: [httpSource, httpSink, json, blob, morphlineBlob, lines, ndjson] });
