import { definePlugin } from "../../plugin/define.ts";
import { host } from "./host.ts";
import { regexExtractor } from "./regex-extractor.ts";
import { regexFilter } from "./regex-filter.ts";
import { removeHeader } from "./remove-header.ts";
import { searchReplace } from "./search-replace.ts";
import { staticHeader, timestamp } from "./set-header.ts";
import { uuid } from "./uuid.ts";

export default definePlugin({
  components: [timestamp, host, staticHeader, removeHeader, uuid, regexFilter, regexExtractor, searchReplace],
});
