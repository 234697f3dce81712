import type { Context } from "../../plugin/context.ts";
import { definerOf } from "../../plugin/define.ts";

/** Turns what one group of a `regex_extractor` captured into a header. */
export interface ExtractorSerializer {
  readonly header: string;
  /** Without this, the header is the captured text. Throwing rejects the event; the message must not quote it. */
  serialize?(text: string): string;
}

declare module "../../plugin/define.ts" {
  interface Kinds {
    extractor_serializer: { instance: ExtractorSerializer; context: Context };
  }
}

export const defineExtractorSerializer = definerOf("extractor_serializer");
