import { definePlugin } from "@millrace/core";
import { json } from "./serializers/json.ts";
import { regex } from "./serializers/regex.ts";
import { simple } from "./serializers/simple.ts";
import { hbaseSink } from "./sink.ts";

export * from "./serializer.ts";

export default definePlugin({ components: [hbaseSink, simple, regex, json] });
